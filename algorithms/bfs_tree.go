package algorithms

import (
	"cmp"
	"slices"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// BFSTree builds a tree of shortest paths to a root, from any configuration. Each node
// takes its nearest neighbour as parent, and puts itself one hop further. A distance
// that is too small has no root behind it, so it grows until a true one undercuts it.
var BFSTree = recount.Algorithm{
	Name:    "bfs-tree",
	Summary: "from any configuration, the nodes come to form a tree of shortest paths to a root",
	Source:  "our formulation, after Dolev and after Huang and Chen",
	Assumes: "one root, which is the initiator; the nodes know n",
	Cost:    "at most n rounds, as far as checked",
	Needs:   topology.TwoWay,
	Rooted:  true,
	Build: func(g topology.Graph, _ recount.Settings) (recount.Spec, error) {
		return fallingSilent(bfsTree(), props.Everywhere(bfsTreePlaced)),
			listable("bfs-tree", g.N(), len(g.Channels()), "states or so", "use a smaller network")
	},
}

type bfsTreeState struct {
	distance int        // 0 to n-1
	parent   model.Link // the root has none
}

type bfsTreeCell = model.Cell[bfsTreeState]

func bfsTree() model.Shared[bfsTreeState] {
	type cell = bfsTreeCell
	wanted := func(c *cell) int { return min(bfsTreeLeast(c)+1, c.N-1) }
	return model.Shared[bfsTreeState]{
		Domain: func(self model.Self) (states []bfsTreeState) {
			parents := self.Links
			if self.Initiator {
				parents = []model.Link{model.None}
			}
			for distance := range self.N {
				for _, parent := range parents {
					states = append(states, bfsTreeState{distance, parent})
				}
			}
			return states
		},
		Rules: []model.Rule[cell]{
			model.When("root", func(c *cell) bool { return c.Initiator && c.S.distance != 0 }, func(c *cell) { c.S.distance = 0 }),
			model.When("attach",
				func(c *cell) bool {
					return !c.Initiator && (c.S.distance != wanted(c) || c.Across(c.S.parent).distance != bfsTreeLeast(c))
				},
				func(c *cell) { c.S = bfsTreeState{wanted(c), bfsTreeNearest(c)} }),
		},
	}
}

// bfsTreeNearest returns the link to the neighbour with the least distance. The lowest position breaks a tie.
func bfsTreeNearest(c *bfsTreeCell) model.Link {
	return slices.MinFunc(c.Links, func(a, b model.Link) int {
		return cmp.Or(c.Across(a).distance-c.Across(b).distance, c.PeerPos(a)-c.PeerPos(b))
	})
}

func bfsTreeLeast(c *bfsTreeCell) int { return c.Across(bfsTreeNearest(c)).distance }

// bfsTreePlaced holds everywhere just when all distances are true, and each parent is one hop closer.
func bfsTreePlaced(c *bfsTreeCell) bool {
	if c.Initiator {
		return c.S.distance == 0
	}
	least := bfsTreeLeast(c)
	return c.S.distance == least+1 && c.Across(c.S.parent).distance == least
}
