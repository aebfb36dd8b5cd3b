package algorithms

import (
	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// Huang elects a leader among identical nodes on a ring of prime size, from any
// configuration. Each node has a label modulo n, and raises it until the gap to its
// left is no smaller than that to its right. All fall silent when the gaps are equal.
// If n is prime, equal gaps visit every label once, and the node with label 0 leads.
// If not, they can repeat some labels and miss the others.
var Huang = recount.Algorithm{
	Name:    "huang",
	Summary: "from any configuration, a ring of prime size spaces its labels evenly, and label 0 leads",
	Source:  "the survey, section 4.2.1",
	Assumes: "n is prime and known to the nodes; the central daemon",
	Cost:    "O(n) time as printed in the survey, but equal labels need at least n(n-1)/2 steps",
	Needs:   topology.OrientedRing,
	Build: func(g topology.Graph, _ recount.Settings) (recount.Spec, error) {
		return fallingSilent(huang(g.N()), huangElected), listable("huang", g.N(), g.N(), "labels", "use a smaller ring")
	},
}

// huangElected implies distinct labels: in a silent ring, all that occur do so equally often.
var huangElected = props.Enabled(0).And(props.Exactly(1, func(c *model.Cell[int]) bool { return c.S == 0 }))

func huang(n int) model.Shared[int] {
	type cell = model.Cell[int]
	gap := func(from, to int) int {
		if from == to {
			return n
		}
		return mod(to-from, n)
	}
	return model.Shared[int]{
		Domain: func(model.Self) []int { return below(n) },
		Rules: []model.Rule[cell]{
			model.When("raise",
				func(c *cell) bool {
					left, right := gap(c.Left(), c.S), gap(c.S, c.Right())
					return left < right || left == n && right == n
				},
				func(c *cell) { c.S = (c.S + 1) % n }),
		},
		Status: func(label int) model.Status { return model.Status{Leads: label == 0} },
	}
}
