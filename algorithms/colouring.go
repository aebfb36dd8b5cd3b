package algorithms

import (
	"slices"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// Colouring gives neighbours different colours, from any configuration. With Δ the
// largest degree, one of the colours 0 to Δ is always free, and a node in a clash takes
// the least that is. Two neighbours that move together can clash again for ever.
var Colouring = recount.Algorithm{
	Name:     "colouring",
	Summary:  "from any configuration, neighbours come to have different colours",
	Source:   "our formulation of greedy colouring",
	Assumes:  "neighbours never move together: the central or the locally-central daemon",
	Cost:     "at most n-1 moves, and Δ+1 colours where no node has more than Δ neighbours",
	Needs:    topology.TwoWay,
	Example:  "biring:5",
	Variants: []recount.Version{{Name: colouringGrundy, Doc: "a node also moves when a smaller colour than its own is free"}},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		colours := 0
		for pos := range g.N() {
			colours = max(colours, len(g.Links(pos))+1)
		}
		content := func(c *colouringCell) bool { return !slices.Contains(c.Nbr, c.S) }
		if s.Variant == colouringGrundy {
			content = func(c *colouringCell) bool { return c.S == colouringLeastFree(c) }
		}
		return fallingSilent(colouring(colours, content), props.Everywhere(content)),
			listable("colouring", g.N(), colours, "colours", "use fewer nodes, or fewer links at the busiest one")
	},
}

const colouringGrundy = "grundy"

type colouringCell = model.Cell[int]

func colouring(colours int, content func(*colouringCell) bool) model.Shared[int] {
	type cell = colouringCell
	return model.Shared[int]{
		Domain: func(model.Self) []int { return below(colours) },
		Rules: []model.Rule[cell]{
			model.When("recolour", func(c *cell) bool { return !content(c) }, func(c *cell) { c.S = colouringLeastFree(c) }),
		},
	}
}

func colouringLeastFree(c *colouringCell) (colour int) {
	for slices.Contains(c.Nbr, colour) {
		colour++
	}
	return colour
}
