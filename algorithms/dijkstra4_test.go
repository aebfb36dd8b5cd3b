package algorithms

import (
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestDijkstra4WorstCases(t *testing.T) {
	stabilizationTable(t, Dijkstra4, `
		path:2    0/0/0    0/0/0    0/0/0
		path:3    2/2/1    2/3/1    1/2/1
		path:4    6/6/3    6/7/3    3/6/3
		path:5    12/12/4  12/13/4  4/9/4
		biring:5  12/12/4  12/13/4  4/9/4
		path:6    20/20/5  20/21/5  5/14/5
		path:7    30/30/7  30/31/7  6/20/6`)
}

func TestDijkstra4HoldsUnderEveryDaemon(t *testing.T) {
	for _, daemon := range model.Daemons() {
		recounttest.Sweep(t, Dijkstra4, topology.ParseFamily("path:2..9"), recount.Daemon(daemon))
	}
}

func TestDijkstra4TakesAStepMoreIfGuardsAreCounted(t *testing.T) {
	oneGuard := props.Enabled(1).And(props.Everywhere(func(c *model.Cell[dijkstra4State]) bool {
		return c.Pos == 0 || c.Pos == c.N-1 || c.S.x == c.Left().x || c.S.x != c.Right().x || !c.S.up || c.Right().up
	}))
	for n := 4; n <= 10; n++ {
		want := (n - 1) * (n - 2)
		if got := stabilizationSteps(t, Dijkstra4, topology.Path(n)); got != want {
			t.Errorf("%d nodes: %d steps, want %d", n, got, want)
		}
		if got := stabilizationSteps(t, dijkstra4(), topology.Path(n), recount.Verify(props.Stabilizes(oneGuard)...)); got != want+1 {
			t.Errorf("%d nodes: %d steps to one guard, want %d", n, got, want+1)
		}
	}
}

func TestDijkstra4FromRandomStarts(t *testing.T) {
	stabilizationFromAnywhere(t, Dijkstra4, recounttest.Sized(topology.Path, 20, 25), []model.Daemon{model.Synchronous}, nil)
}

func TestDijkstra4RefusesOtherNetworks(t *testing.T) {
	for _, network := range []string{"ring:4", "star:4", "path:1"} {
		stabilizationRefuses(t, "dijkstra-4 needs a path or a two-way ring, with two or more nodes in order: try -t path:5", Dijkstra4, network)
	}
}
