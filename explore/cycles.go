package explore

import (
	"slices"
	"sync/atomic"
)

// cycles is what is left of a graph once every state that no cycle leads to has
// been peeled off.
type cycles struct {
	part  []uint32 // state -> its strongly connected component, or unknown if peeled
	count uint32
}

// Cyclic reports whether the expanded states hold a cycle, so that some run never
// ends. Its error is a [*Limit].
func (g *Graph) Cyclic() (bool, error) {
	if g.cycle != nil {
		return true, nil
	}
	if g.acyclic == g.Depth() || !g.backward || g.tablesTerminate() {
		return false, nil
	}
	err := g.peel(nil)
	return g.cycle != nil, err
}

// tablesTerminate tries to rule out endless runs from the tables alone.
//
// In an endless run each node ends up within one strongly connected part of its
// own graph of local states. Suppose that every step within such a part consumes
// a message, and that "consuming x sends y" has no cycle among those steps. Then
// each step replaces a message by some that are later in that order, which cannot
// go on for ever.
func (t *tables) tablesTerminate() bool {
	if t.machine.Traits().Lockstep {
		return false
	}
	base := make([]uint32, len(t.nodes)+1)
	for p := range t.nodes {
		base[p+1] = base[p] + uint32(len(t.nodes[p].locals))
	}
	locals := int(base[len(t.nodes)])
	leaving := grouped(len(t.outcomes), locals, func(i int) uint32 { return base[t.outcomes[i].node] + t.outcomes[i].from })
	part := partition(locals, func(out []uint32, v uint32) []uint32 {
		for _, i := range leaving(v) {
			out = append(out, base[t.outcomes[i].node]+t.outcomes[i].next)
		}
		return out
	})
	ends := true
	consuming := grouped(len(t.outcomes), len(t.letters), func(i int) uint32 {
		o := &t.outcomes[i]
		if part[base[o.node]+o.from] != part[base[o.node]+o.next] {
			return unknown
		}
		if !o.consumes {
			ends = false
			return unknown
		}
		return o.input
	})
	order := partition(len(t.letters), func(out []uint32, letter uint32) []uint32 {
		for _, i := range consuming(letter) {
			for _, s := range t.sends[t.outcomes[i].firstSend:][:t.outcomes[i].sends] {
				out, ends = append(out, s.letter), ends && s.letter != letter
			}
		}
		return out
	})
	return ends && (len(order) == 0 || int(slices.Max(order)) == len(order))
}

// peel visits, on all cores, the edges out of every state that no cycle leads to,
// each after all the edges into that state. If states remain, it sets g.cycle.
func (g *Graph) peel(visit func(edge)) error {
	const phase = "ordering states"
	if !g.backward { // the levels are in order already
		for d := range g.Depth() {
			err := g.allEdges(phase, int(g.bounds[d+1]-g.bounds[d]),
				func(i int) uint32 { return g.bounds[d] + uint32(i) }, func(_ *worker, e edge) { visit(e) })
			if err != nil {
				return err
			}
		}
		return nil
	}
	keep := len(g.frees)
	waiting, err := g.numbers() // the edges into each state that are still to be visited
	if err == nil {
		err = g.allEdges(phase, int(g.expanded()), func(i int) uint32 { return uint32(i) },
			func(_ *worker, e edge) { atomic.AddUint32(&waiting[e.to], 1) })
	}
	var wave []uint32
	for s := uint32(0); s < g.bounds[1] && err == nil; s++ {
		if waiting[s] == 0 {
			wave = append(wave, s)
		}
	}
	for len(wave) > 0 && err == nil {
		err = g.allEdges(phase, len(wave), func(i int) uint32 { return wave[i] }, func(w *worker, e edge) {
			if visit != nil {
				visit(e)
			}
			if atomic.AddUint32(&waiting[e.to], ^uint32(0)) == 0 {
				w.ready = append(w.ready, e.to)
			}
		})
		wave = wave[:0]
		for _, w := range g.workers {
			wave, w.ready = append(wave, w.ready...), w.ready[:0]
		}
	}
	if err == nil && slices.Max(waiting) > 0 {
		return g.findCycles(waiting)
	}
	if g.release(keep); err == nil {
		g.acyclic = g.Depth()
	}
	return err
}

// findCycles sets g.cycle from what peel has left, reusing its numbers.
func (g *Graph) findCycles(part []uint32) error {
	for s, waiting := range part {
		if part[s] = 0; waiting == 0 {
			part[s] = unknown
		}
	}
	defer g.release(len(g.frees))
	low, err := g.numbers()
	if err != nil {
		return err
	}
	var edges []edge
	calls := 0
	count, err := components(part, low, func(out []uint32, s uint32) ([]uint32, error) {
		edges = g.appendEdges(edges[:0], s)
		for _, e := range edges {
			out = append(out, e.to)
		}
		if calls++; calls%4096 == 0 {
			return out, g.proceed("finding cycles", 6*footprint(out))
		}
		return out, nil
	})
	if err == nil {
		g.cycle = &cycles{part, count}
	}
	return err
}

// Lasso returns a run that loops for ever, with a shortest way to the loop. The
// graph must be [Graph.Cyclic].
func (g *Graph) Lasso() (Run, error) { return g.lasso(Steps) }

// lasso returns a run whose loop has a cost, given that there is one.
func (g *Graph) lasso(w Weight) (Run, error) {
	part := g.cycle.part
	var edges []edge
	inside := func(s uint32, costly bool) []edge {
		if int(s) >= len(part) || part[s] == unknown {
			return nil
		}
		edges = slices.DeleteFunc(g.appendEdges(edges[:0], s), func(e edge) bool {
			return int(e.to) >= len(part) || part[e.to] != part[s] || costly && e.cost(w) == 0
		})
		return edges
	}
	loops := func(s uint32) bool { return len(inside(s, true)) > 0 }
	nearest := uint32(0)
	for !loops(nearest) {
		nearest++
	}
	stem, knot := g.shortestPath(g.levelOf(nearest), loops)

	// Breadth-first from the knot's costly edges, until the knot is met again.
	cameBy := map[uint32]edge{}
	for queue := slices.Clone(inside(knot, true)); ; queue = queue[1:] {
		e := queue[0]
		if _, seen := cameBy[e.to]; seen {
			continue
		}
		if cameBy[e.to] = e; e.to == knot {
			break
		}
		queue = append(queue, inside(e.to, false)...)
	}
	loop := []edge{cameBy[knot]}
	for loop[len(loop)-1].from != knot {
		loop = append(loop, cameBy[loop[len(loop)-1].from])
	}
	slices.Reverse(loop)
	run, err := g.realize(append(stem, loop...), false)
	run.Loop = len(stem)
	return run, err
}
