package explore

import (
	"math/rand/v2"
	"slices"
)

// A scout finds the level from which persistent sets pay. They are always sound,
// but choosing one takes time, and rules out [expander.commutes]. So the scout
// tries them on a few states of each level, which it picks among the successors of
// the last few. It is seeded, and goes by the fixed order of steps, so it always
// decides the same.
type scout struct {
	sample []uint32
	random *rand.Rand
	edges  []edge
}

const (
	sampleSize = 16
	// A search that is this deep is too narrow for sampling to repay itself.
	deepestScout = 1000
)

// scoutAhead decides whether to reduce from the last level on.
func (g *Graph) scoutAhead() error {
	c := g.scout
	if c == nil {
		return nil
	}
	c.resample(g)
	w, all, taken := g.workers[0], 0, 0
	for _, s := range c.sample {
		for !g.successors(w, s) {
			if err := g.learnMisses(w); err != nil {
				return err
			}
		}
		all, taken = all+len(w.offers), taken+len(w.persistent.choose(w.expander))
		w.reset()
	}
	if len(c.sample) == 0 || 2*(all-taken) > all || g.Depth() > deepestScout {
		g.reducedFrom, g.scout = g.expanded(), nil
	}
	return nil
}

func (c *scout) resample(g *Graph) {
	if g.Depth() == 0 {
		c.sample, c.random = []uint32{0}, rand.New(rand.NewPCG(1, 2))
		return
	}
	c.edges = c.edges[:0]
	g.edgesOf(g.workers[0], len(c.sample), func(i int) uint32 { return c.sample[i] }, func(e edge) { c.edges = append(c.edges, e) })
	c.sample = c.sample[:0]
	for left := len(c.edges); left > 0 && len(c.sample) < sampleSize; left-- {
		e := &c.edges[c.random.IntN(left)]
		if e.to >= g.expanded() && !slices.Contains(c.sample, e.to) {
			c.sample = append(c.sample, e.to)
		}
		*e = c.edges[left-1]
	}
}
