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

func TestMatchingWorstCases(t *testing.T) {
	stabilizationTable(t, Matching, `
		path:4      6/6/3    7/8/3     3/8/3
		biring:5    11/11/3  diverges  diverges
		complete:4  10/10/4  diverges  diverges`)
}

func TestMatchingOnAllSmallGraphs(t *testing.T) {
	for _, daemon := range []model.Daemon{model.Central, model.LocallyCentral} {
		recounttest.Sweep(t, Matching, topology.ParseFamily("connected:2..4"), recount.Daemon(daemon))
	}
}

func TestMatchingLegitimateConfigurationsAreTheMaximalMatchings(t *testing.T) {
	for network, want := range map[string]int{"biring:2": 2, "path:4": 2, "star:4": 3, "complete:3": 3, "biring:4": 2} {
		if got := stabilizationLegitimate(t, Matching, topology.Parse(network)); got != want {
			t.Errorf("%s: %d are legitimate, want %d", network, got, want)
		}
	}
}

func TestMatchingFromRandomStarts(t *testing.T) {
	withinBound := func(t *rapid.T, g topology.Graph, r recount.Result) {
		if moves := int(r.Measures[props.Moves].Max); moves > g.N()+2*len(g.Edges()) {
			t.Fatalf("%d moves exceed n + 2m", moves)
		}
	}
	stabilizationFromAnywhere(t, Matching, recounttest.Trees(12, 14), []model.Daemon{model.Central}, withinBound)
	stabilizationFromAnywhere(t, Matching, recounttest.Connected(6, 7), []model.Daemon{model.Central, model.LocallyCentral}, withinBound)
}
