package algorithms

import (
	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// Matching pairs neighbours off until no two single ones are adjacent, from any
// configuration. Each node points along one of its links, or at nobody. Two nodes that
// point at each other are a pair, and never move again. On a cycle, nodes that move
// together can all propose and all withdraw for ever.
var Matching = recount.Algorithm{
	Name:    "matching",
	Summary: "from any configuration, neighbours pair off into a maximal matching",
	Source:  "our formulation, after Hsu and Huang",
	Assumes: "neighbours never move together: the central or the locally-central daemon",
	Cost:    "at most n + 2m moves on m edges, as far as checked",
	Needs:   topology.TwoWay,
	Example: "biring:5",
	Build: func(topology.Graph, recount.Settings) (recount.Spec, error) {
		return fallingSilent(matching(), props.Everywhere(matchingMaximal)), nil
	},
}

type matchingState struct{ points model.Link }

type matchingCell = model.Cell[matchingState]

func matching() model.Shared[matchingState] {
	type cell = matchingCell
	pick := func(c *cell, links []model.Link) { c.S.points = links[c.Choose(len(links))] }
	return model.Shared[matchingState]{
		Domain: func(self model.Self) []matchingState {
			states := []matchingState{{model.None}}
			for _, l := range self.Links {
				states = append(states, matchingState{l})
			}
			return states
		},
		Rules: []model.Rule[cell]{
			model.When("accept",
				func(c *cell) bool { return c.S.points == model.None && len(matchingLinks(c, matchingSuitor)) > 0 },
				func(c *cell) { pick(c, matchingLinks(c, matchingSuitor)) }),
			model.When("propose",
				func(c *cell) bool {
					return c.S.points == model.None && len(matchingLinks(c, matchingSuitor)) == 0 && len(matchingLinks(c, matchingFree)) > 0
				},
				func(c *cell) { pick(c, matchingLinks(c, matchingFree)) }),
			model.When("withdraw",
				func(c *cell) bool {
					return c.S.points != model.None && !matchingSuitor(c, c.S.points) && !matchingFree(c, c.S.points)
				},
				func(c *cell) { c.S.points = model.None }),
		},
	}
}

// The neighbour across a link is a suitor if it points back, and free if it points at nobody.
func matchingSuitor(c *matchingCell, l model.Link) bool { return c.Across(l).points == c.Back(l) }
func matchingFree(c *matchingCell, l model.Link) bool   { return c.Across(l).points == model.None }

func matchingLinks(c *matchingCell, leadsTo func(*matchingCell, model.Link) bool) (links []model.Link) {
	for _, l := range c.Links {
		if leadsTo(c, l) {
			links = append(links, l)
		}
	}
	return links
}

// matchingMaximal says that a node is in a pair, or has nobody left to pair with.
func matchingMaximal(c *matchingCell) bool {
	if c.S.points == model.None {
		return len(matchingLinks(c, matchingFree)) == 0
	}
	return matchingSuitor(c, c.S.points)
}
