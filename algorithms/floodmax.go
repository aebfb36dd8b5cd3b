package algorithms

import (
	"slices"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// FloodMax elects the largest id in lock-step. In each round every node tells its
// neighbours the largest id that it has seen, so after as many rounds as the
// network's diameter all have seen the largest of all.
var FloodMax = recount.Algorithm{
	Name:    "floodmax",
	Summary: "in lock-step, all flood the largest id for as many rounds as the diameter",
	Source:  "textbooks",
	Assumes: "distinct ids, synchronous rounds, a known diameter",
	Cost:    "exactly one message on each directed link in each of diameter rounds",
	Needs: topology.Shape{Name: "a network in which each node can reach every other", Example: "grid:2x3", Admits: func(g topology.Graph) bool {
		_, ok := floodMaxDiameter(g)
		return ok
	}},
	Build: func(g topology.Graph, _ recount.Settings) (recount.Spec, error) {
		diameter, _ := floodMaxDiameter(g)
		return bounded(floodMax(diameter), diameter*len(g.Channels())), nil
	},
}

type floodMaxState struct {
	model.Status
	largest int // the largest id seen
	rounds  int // in which it has sent
}

func floodMax(diameter int) model.Lockstep[floodMaxState, ballot] {
	type node = model.Round[floodMaxState, ballot]
	listen := func(n *node) {
		for _, letter := range n.Inbox {
			n.S.largest = max(n.S.largest, letter.Msg.id)
		}
	}
	return model.Lockstep[floodMaxState, ballot]{
		Init:   func(self model.Self) floodMaxState { return floodMaxState{largest: self.ID} },
		Status: func(s floodMaxState) model.Status { return s.Status },
		Rules: []model.Rule[node]{
			model.When("flood", func(n *node) bool { return n.S.rounds < diameter }, func(n *node) {
				listen(n)
				n.S.rounds++
				n.Broadcast(ballot{elect, n.S.largest})
			}),
			model.When("decide", func(n *node) bool { return n.S.rounds == diameter }, func(n *node) {
				listen(n)
				n.S.Status = decide(n.ID, n.S.largest)
				n.Halt()
			}),
		},
	}
}

// floodMaxDiameter returns the most hops that any node needs to reach another, or
// false if one cannot.
func floodMaxDiameter(g topology.Graph) (diameter int, ok bool) {
	for start := range g.N() {
		hops := slices.Repeat([]int{-1}, g.N())
		hops[start] = 0
		for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
			for _, l := range g.Links(queue[0]) {
				if far, _, _ := g.Across(queue[0], l); hops[far] < 0 {
					hops[far], queue = hops[queue[0]]+1, append(queue, far)
				}
			}
		}
		if slices.Contains(hops, -1) {
			return 0, false
		}
		diameter = max(diameter, slices.Max(hops))
	}
	return diameter, true
}
