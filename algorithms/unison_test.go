package algorithms

import (
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestUnisonWorstCases(t *testing.T) {
	stabilizationTable(t, Unison, `
		path:3    11/11/6  11/11/6  6/9/6
		biring:3  6/6/4    6/6/4    4/6/4`)
}

func TestUnisonOnAllSmallGraphs(t *testing.T) {
	recounttest.Sweep(t, Unison, topology.ParseFamily("connected:2..4"), recount.Daemon(model.Distributed))
}

func TestUnisonKeepsEveryClockTicking(t *testing.T) {
	for g := range topology.ParseFamily("connected:2..3").All() {
		for pos := range g.N() {
			shows := func(time int) props.Condition {
				return props.Exactly(1, func(c *model.Cell[int]) bool { return c.Pos == pos && c.S == time })
			}
			recounttest.Check(t, Unison, g, recount.Daemon(model.Distributed),
				recount.Verify(props.AlwaysEventually("zero", shows(0)), props.AlwaysEventually("one", shows(1))))
		}
	}
}

func TestUnisonDeadlocksWithOnlyNSquaredValues(t *testing.T) {
	surveyFault(t, "convergence", "no step is possible", unison(3, 9), topology.BiRing(3),
		recount.From([]int{0, 3, 6}), recount.Verify(props.Stabilizes(unisonInStep(9))...))
}

func TestUnisonFromRandomStarts(t *testing.T) {
	stabilizationFromAnywhere(t, Unison, recounttest.Connected(8, 10), []model.Daemon{model.Synchronous}, nil)
	stabilizationFromAnywhere(t, Unison, recounttest.Connected(5, 5), []model.Daemon{model.Central}, nil)
}

func TestUnisonRefusesTooManyClockValues(t *testing.T) {
	stabilizationRefuses(t, "unison would have 162 nodes with 26245 clock values each, and at most 4194304 fit in all: use a smaller network", Unison, "path:162")
}
