package algorithms

import (
	"slices"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// Unison brings clocks into step, from any configuration: neighbours come to differ by
// at most one tick, and go on ticking. A clock waits for any neighbour that is behind.
// Clocks wrap round, so "behind" means by at most n ticks. Of two neighbours that are
// further apart, the larger resets. With more than n² values, no cycle of nodes can each
// be waiting for the next.
var Unison = recount.Algorithm{
	Name:    "unison",
	Summary: "from any configuration, neighbours' clocks come to differ by at most one tick",
	Source:  "our formulation, after Couvreur, Francez and Gouda",
	Assumes: "the nodes know n",
	Cost:    "n²+1 clock values",
	Needs:   topology.TwoWay,
	Example: "path:3",
	Build: func(g topology.Graph, _ recount.Settings) (recount.Spec, error) {
		k := g.N()*g.N() + 1
		return stabilizing(unison(g.N(), k), unisonInStep(k)), listable("unison", g.N(), k, "clock values", "use a smaller network")
	},
}

func unison(n, k int) model.Shared[int] {
	type cell = model.Cell[int]
	trails := func(a, b int) bool { return mod(b-a, k) <= n }
	return model.Shared[int]{
		Domain: func(model.Self) []int { return below(k) },
		Rules: []model.Rule[cell]{
			model.When("tick",
				func(c *cell) bool {
					return !slices.ContainsFunc(c.Nbr, func(other int) bool { return !trails(c.S, other) })
				},
				func(c *cell) { c.S = (c.S + 1) % k }),
			model.When("reset",
				func(c *cell) bool {
					return slices.ContainsFunc(c.Nbr, func(other int) bool { return other < c.S && !trails(c.S, other) && !trails(other, c.S) })
				},
				func(c *cell) { c.S = 0 }),
		},
	}
}

func unisonInStep(k int) props.Condition {
	return props.Everywhere(func(c *model.Cell[int]) bool {
		return !slices.ContainsFunc(c.Nbr, func(other int) bool { return mod(other-c.S, k) > 1 && mod(c.S-other, k) > 1 })
	})
}
