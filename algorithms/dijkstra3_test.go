package algorithms

import (
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestDijkstra3WorstCases(t *testing.T) {
	stabilizationTable(t, Dijkstra3, `
		biring:2  0/0/0     0/0/0     0/0/0
		biring:3  1/1/1     1/2/1     1/2/1
		biring:4  10/10/3   10/11/3   2/4/2
		biring:5  22/22/6   22/23/6   5/13/5
		biring:6  39/39/9   39/40/9   6/19/6
		biring:7  57/57/12  57/58/12  8/25/8`)
}

func TestDijkstra3HoldsUnderEveryDaemon(t *testing.T) {
	for _, daemon := range model.Daemons() {
		recounttest.Sweep(t, Dijkstra3, topology.ParseFamily("biring:2..9"), recount.Daemon(daemon))
	}
}

func TestDijkstra3TakesAStepMoreOnThreeNodesIfGuardsAreCounted(t *testing.T) {
	oneGuard := props.Enabled(1).And(props.Everywhere(func(c *model.Cell[int]) bool {
		return c.Pos == 0 || c.Pos == c.N-1 || c.Left() != (c.S+1)%3 || c.Right() != (c.S+1)%3
	}))
	for n, want := range map[int]int{3: 2, 4: 10, 5: 22} {
		if got := stabilizationSteps(t, dijkstra3(), topology.BiRing(n), recount.Verify(props.Stabilizes(oneGuard)...)); got != want {
			t.Errorf("%d nodes: %d steps, want %d", n, got, want)
		}
	}
}

func TestDijkstra3FromRandomStarts(t *testing.T) {
	stabilizationFromAnywhere(t, Dijkstra3, recounttest.BiRings(25, 30), []model.Daemon{model.Synchronous}, nil)
}
