package algorithms

import (
	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// Dijkstra3 comes to pass a single token, as [Dijkstra] does, with three states a
// node on a ring of any size. A node has the token when it is enabled. The token does
// not go round: it travels from the bottom node, at position 0, to the top one, at
// position n-1, and back.
var Dijkstra3 = recount.Algorithm{
	Name:    "dijkstra-3",
	Summary: "from any configuration, a ring with three states a node comes to pass one token",
	Source:  "our formulation, after Dijkstra",
	Assumes: "the nodes at the first and the last position are special",
	Cost:    "Θ(n²) steps (Chernoy, Shalom and Zaks)",
	Needs:   topology.OrientedRing,
	Build: func(topology.Graph, recount.Settings) (recount.Spec, error) {
		return stabilizing(dijkstra3(), props.Enabled(1)), nil
	},
}

func dijkstra3() model.Shared[int] {
	type cell = model.Cell[int]
	next := func(x int) int { return (x + 1) % 3 }
	return model.Shared[int]{
		Domain: func(model.Self) []int { return below(3) },
		Rules: []model.Rule[cell]{
			model.When("bottom",
				func(c *cell) bool { return c.Pos == 0 && c.Right() == next(c.S) },
				func(c *cell) { c.S = mod(c.S-1, 3) }),
			model.When("middle",
				func(c *cell) bool {
					return 0 < c.Pos && c.Pos < c.N-1 && (c.Left() == next(c.S) || c.Right() == next(c.S))
				},
				func(c *cell) { c.S = next(c.S) }),
			model.When("top",
				func(c *cell) bool { return c.Pos == c.N-1 && c.Left() == c.Right() && c.S != next(c.Right()) },
				func(c *cell) { c.S = next(c.Right()) }),
		},
	}
}
