package algorithms

import (
	"cmp"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// Dijkstra is the K-state ring, which from any configuration comes to pass a single
// token round. A node has the token when it is enabled. The others only copy values,
// so the first node in the end counts up to one that nobody else holds, and that
// value sweeps the ring.
var Dijkstra = recount.Algorithm{
	Name:    "dijkstra",
	Summary: "from any configuration, a ring of counters comes to pass one token",
	Source:  "the survey, section 4.1",
	Assumes: "the node at position 0 is special; k is at least n-1 under the central daemon, and else n",
	Cost:    "at most 3n(n-1)/2 - n - 1 steps for n > 3 (Altisen, Corbineau and Devismes)",
	Needs:   topology.DirectedRing,
	Params:  []recount.Parameter{dijkstraK},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		k := cmp.Or(dijkstraK.In(s), max(g.N(), 2))
		return stabilizing(dijkstra(k), props.Enabled(1)), listable("dijkstra", g.N(), k, "values", "use a smaller ring, or a smaller k")
	},
}

var dijkstraK = recount.Number("k", "how many values a counter has; 0 is n", 0, 0, 100_000)

func dijkstra(k int) model.Shared[int] {
	type cell = model.Cell[int]
	return model.Shared[int]{
		Domain: func(model.Self) []int { return below(k) },
		Rules: []model.Rule[cell]{
			model.When("count", func(c *cell) bool { return c.Pos == 0 && c.S == c.Left() }, func(c *cell) { c.S = (c.S + 1) % k }),
			model.When("copy", func(c *cell) bool { return c.Pos > 0 && c.S != c.Left() }, func(c *cell) { c.S = c.Left() }),
		},
	}
}
