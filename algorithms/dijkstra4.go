package algorithms

import (
	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// Dijkstra4 comes to pass a single token up and down a line, with two bits a node.
// A node has the token when it is enabled. A new x climbs from the bottom node, at
// position 0, and sets up as it goes. The top node turns it round, and on the way
// down it clears up again. The two ends never read each other, so a ring will do too.
var Dijkstra4 = recount.Algorithm{
	Name:    "dijkstra-4",
	Summary: "from any configuration, a line with four states a node comes to pass one token",
	Source:  "our formulation, after Dijkstra",
	Assumes: "the nodes at the first and the last position are special",
	Cost:    "at most (n-1)(n-2) steps, as far as checked",
	Needs: topology.Shape{
		Name:    "a path or a two-way ring, with two or more nodes in order",
		Example: "path:5",
		Admits:  func(g topology.Graph) bool { return topology.Line.Admits(g) || topology.OrientedRing.Admits(g) },
	},
	Build: func(topology.Graph, recount.Settings) (recount.Spec, error) {
		return stabilizing(dijkstra4(), props.Enabled(1)), nil
	},
}

type dijkstra4State struct {
	x  bool
	up bool // the token is above it: always so at the bottom, and never at the top
}

func dijkstra4() model.Shared[dijkstra4State] {
	type state = dijkstra4State
	type cell = model.Cell[state]
	fromBelow := func(c *cell) bool { return c.S.x != c.Left().x }
	fromAbove := func(c *cell) bool { return c.S.x == c.Right().x && c.S.up && !c.Right().up }
	middle := func(c *cell) bool { return 0 < c.Pos && c.Pos < c.N-1 }
	return model.Shared[state]{
		Domain: func(self model.Self) []state {
			switch self.Pos {
			case 0:
				return []state{{false, true}, {true, true}}
			case self.N - 1:
				return []state{{false, false}, {true, false}}
			}
			return []state{{false, false}, {true, false}, {false, true}, {true, true}}
		},
		Rules: []model.Rule[cell]{
			model.When("bottom", func(c *cell) bool { return c.Pos == 0 && fromAbove(c) }, func(c *cell) { c.S.x = !c.S.x }),
			model.When("pass up", func(c *cell) bool { return middle(c) && fromBelow(c) }, func(c *cell) { c.S.x, c.S.up = !c.S.x, true }),
			model.When("top", func(c *cell) bool { return c.Pos == c.N-1 && fromBelow(c) }, func(c *cell) { c.S.x = !c.S.x }),
			model.When("pass down", func(c *cell) bool { return middle(c) && fromAbove(c) }, func(c *cell) { c.S.up = false }),
		},
	}
}
