package algorithms

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestColouringWorstCases(t *testing.T) {
	stabilizationTable(t, Colouring, `biring:5  4/4/1  diverges  diverges`)
	stabilizationTable(t, Colouring, `
		path:4    5/5/3  diverges  diverges
		biring:5  7/7/3  diverges  diverges`, recount.Variant("grundy"))
}

func TestColouringOnAllSmallGraphs(t *testing.T) {
	for _, variant := range []string{recount.Working, "grundy"} {
		for _, daemon := range []model.Daemon{model.Central, model.LocallyCentral} {
			recounttest.Sweep(t, Colouring, topology.ParseFamily("connected:2..4"), recount.Variant(variant), recount.Daemon(daemon))
		}
		for g := range topology.ParseFamily("connected:2..4").All() {
			stabilizationLoopsThrough(t, make([]int, g.N()), Colouring, g, recount.Variant(variant), recount.Daemon(model.Synchronous))
		}
	}
}

func TestColouringLegitimateConfigurations(t *testing.T) {
	if got := stabilizationLegitimate(t, Colouring, topology.BiRing(5)); got != 30 {
		t.Errorf("%d are legitimate, but a ring of 5 has 30 proper colourings in 3 colours", got)
	}
	if got := stabilizationLegitimate(t, Colouring, topology.Path(3), recount.Variant("grundy")); got != 2 {
		t.Errorf("%d are legitimate, but only 0,1,0 and 1,0,1 are greedy", got)
	}
}

func TestColouringFromRandomStarts(t *testing.T) {
	proper := func(t *rapid.T, g topology.Graph, r recount.Result) {
		colours := stabilizationNumbers(t, r.Measures[props.Moves].MaxRun.Final)
		for _, e := range g.Edges() {
			if colours[e.A] == colours[e.B] {
				t.Fatalf("the colours %v clash on %v", colours, e)
			}
		}
		if moves := int(r.Measures[props.Moves].Max); r.Instance.Variant == "" && moves >= g.N() {
			t.Fatalf("%d nodes make %d moves", g.N(), moves)
		}
	}
	daemons := []model.Daemon{model.Central, model.LocallyCentral}
	stabilizationFromAnywhere(t, Colouring, recounttest.Connected(10, 12), daemons, proper)
	stabilizationFromAnywhere(t, Colouring, recounttest.Connected(7, 8), daemons, proper, recount.Variant("grundy"))
}

func TestColouringRefusesTooManyColours(t *testing.T) {
	stabilizationRefuses(t, "colouring would have 3000 nodes with 3000 colours each, and at most 4194304 fit in all: use fewer nodes, or fewer links at the busiest one",
		Colouring, "star:3000")
}
