package algorithms

import (
	"fmt"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func dijkstraWithK(k int) recount.Option { return recount.Set("k", strconv.Itoa(k)) }

func dijkstraBound(n int) int { return 3*n*(n-1)/2 - n - 1 }

func TestDijkstraWorstCases(t *testing.T) {
	stabilizationTable(t, Dijkstra, `
		ring:2    0/0/0    0/0/0    0/0/0
		ring:3    2/2/1    3/8/3    3/8/3
		ring:4    13/13/5  13/17/5  5/17/5
		biring:4  13/13/5  13/17/5  5/17/5
		ring:5    24/24/7  24/29/7  7/29/7`)
}

func TestDijkstraWorstCasesOnSixNodes(t *testing.T) {
	for i, want := range []string{"38/38/9", "38/44/9", "9/44/9"} {
		worst := func(engine string, options ...recount.Option) map[props.Measure]props.Range {
			return recounttest.Check(t, Dijkstra, topology.Ring(6), append(options, recount.Daemon(stabilizationDaemons[i]), stabilizationEngines[engine])...).Measures
		}
		// Rounds would take the explicit engine seconds.
		diagrams, explicit := worst("diagrams", stabilizationMeasures, recount.Extremes()), worst("explicit", recount.Measure(props.Steps, props.Moves))
		for _, m := range []map[props.Measure]props.Range{diagrams, explicit} {
			if got := fmt.Sprintf("%v/%v/%v", m[props.Steps].Max, m[props.Moves].Max, diagrams[props.Rounds].Max); got != want {
				t.Errorf("%s: got %s, want %s", stabilizationDaemons[i], got, want)
			}
		}
	}
}

func TestDijkstraAttainsThePublishedBound(t *testing.T) {
	for n := 4; n <= 9; n++ {
		if got := stabilizationSteps(t, Dijkstra, topology.Ring(n)); got != dijkstraBound(n) {
			t.Errorf("%d nodes: %d steps, want %d", n, got, dijkstraBound(n))
		}
	}
	for n := 7; n <= 8; n++ {
		if got := stabilizationSteps(t, Dijkstra, topology.Ring(n), recount.Daemon(model.Distributed)); got != dijkstraBound(n) {
			t.Errorf("%d nodes: %d distributed steps, want %d", n, got, dijkstraBound(n))
		}
	}
	if got := stabilizationSteps(t, Dijkstra, topology.Ring(6), recount.From([]int{0, 4, 3, 2, 1, 0})); got != dijkstraBound(6) {
		t.Errorf("descending counters: %d steps, want %d", got, dijkstraBound(6))
	}
}

func TestDijkstraLeastK(t *testing.T) {
	for n := 3; n <= 7; n++ {
		for daemon, least := range map[model.Daemon]int{model.Central: n - 1, model.Distributed: n, model.Synchronous: n} {
			t.Run(fmt.Sprintf("%d/%s", n, daemon), func(t *testing.T) {
				recounttest.Check(t, Dijkstra, topology.Ring(n), recount.Daemon(daemon), dijkstraWithK(least))
				for k := 2; k < least; k++ {
					recounttest.Violates(t, "convergence", Dijkstra, topology.Ring(n), recount.Daemon(daemon), dijkstraWithK(k))
				}
			})
		}
	}
}

func TestDijkstraSmallestFailures(t *testing.T) {
	for _, fairness := range []model.Fairness{model.Unfair, model.Weak} {
		stabilizationLoopsThrough(t, []int{0, 1, 0}, Dijkstra, topology.Ring(3), dijkstraWithK(2), recount.Fairness(fairness), recount.Daemon(model.Synchronous))
		stabilizationLoopsThrough(t, []int{0, 0, 1, 0}, Dijkstra, topology.Ring(4), dijkstraWithK(2), recount.Fairness(fairness))
	}
}

func TestDijkstraLegitimateConfigurations(t *testing.T) {
	for _, c := range []struct{ n, k int }{{2, 3}, {3, 2}, {3, 4}, {4, 3}} {
		want := c.k + (c.n-1)*c.k*(c.k-1)
		if got := stabilizationLegitimate(t, Dijkstra, topology.Ring(c.n), dijkstraWithK(c.k)); got != want {
			t.Errorf("%+v: %d are legitimate, want %d", c, got, want)
		}
	}
}

func TestDijkstraTakesLongerToAStricterLegitimacy(t *testing.T) {
	oneApart := props.Everywhere(func(c *model.Cell[int]) bool { return c.Pos > 0 || mod(c.S-c.Left(), c.N) <= 1 })
	strict := recount.Verify(props.Stabilizes(props.Enabled(1).And(oneApart))...)
	for n, want := range map[int]int{3: 4, 4: 14, 5: 25} {
		if got := stabilizationSteps(t, dijkstra(n), topology.Ring(n), strict); got != want {
			t.Errorf("%d nodes: %d steps, want %d", n, got, want)
		}
	}
}

func TestDijkstraNeverGainsAToken(t *testing.T) {
	const n = 4
	for most := 2; most < n; most++ {
		few := props.Where(func(x int) int { return x }, func(nodes []props.At[int]) bool {
			tokens := 0
			for pos, node := range nodes {
				if same := node.V == nodes[mod(pos-1, n)].V; same == (pos == 0) {
					tokens++
				}
			}
			return tokens <= most
		})
		for k := 2; k <= n+1; k++ { // the distributed daemon has the steps of all the others
			recounttest.Check(t, dijkstra(k), topology.Ring(n), recount.Verify(props.Stabilizes(few)...), recount.Only("closure"), recount.Daemon(model.Distributed))
		}
	}
}

func TestDijkstraIsNotSilent(t *testing.T) {
	recounttest.Violates(t, "silence", Dijkstra, topology.Ring(3), recount.Verify(props.Silence(props.Enabled(1))))
}

func TestDijkstraFromRandomStarts(t *testing.T) {
	withinBound := func(t *rapid.T, g topology.Graph, r recount.Result) {
		if got := int(r.Measures[props.Steps].Max); got > dijkstraBound(g.N()) {
			t.Fatalf("%d steps exceed the bound of %d", got, dijkstraBound(g.N()))
		}
	}
	stabilizationFromAnywhere(t, Dijkstra, recounttest.Rings(18, 22), []model.Daemon{model.Synchronous}, withinBound)
}

func TestDijkstraRefusesTooManyValues(t *testing.T) {
	stabilizationRefuses(t, "dijkstra would have 50 nodes with 100000 values each, and at most 4194304 fit in all: use a smaller ring, or a smaller k",
		Dijkstra, "ring:50", dijkstraWithK(100_000))
}
