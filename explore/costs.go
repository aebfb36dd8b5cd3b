package explore

import (
	"container/heap"
	"math"
	"slices"
	"sync/atomic"
)

// Costs are the extremes of a weight over the runs of a complete graph.
type Costs struct {
	Ends      bool  // some run ends
	Least     int64 // of the runs that end
	Most      int64 // of all runs, unless Unbounded
	Unbounded bool  // a loop has a cost

	graph  *Graph
	weight Weight
	// The extremes over the paths to each state. The least is stored complemented,
	// so that both only grow from zero.
	least, most []uint32
}

// Costs returns the extremes of each weight. Its error is a [*Limit].
func (g *Graph) Costs(weights ...Weight) (all []*Costs, err error) {
	for _, w := range weights {
		c := &Costs{graph: g, weight: w}
		if c.least, err = g.numbers(); err != nil {
			return nil, err
		}
		if c.most, err = g.numbers(); err != nil {
			return nil, err
		}
		for s := range g.bounds[1] {
			c.least[s] = ^uint32(0)
		}
		all = append(all, c)
	}
	err = g.peel(func(e edge) {
		for _, c := range all {
			c.relaxMost(e)
			c.relaxLeast(e)
		}
	})
	for _, c := range all {
		if err == nil && g.cycle != nil {
			err = c.throughCycles()
		}
		if err != nil {
			return nil, err
		}
		if c.Most = int64(slices.Max(c.most)); c.Most == saturated && !c.Unbounded {
			return nil, &Limit{"max-states", "a run costs more than 4 billion, which is too much to count"}
		}
		c.Ends, c.Least = len(g.ends) > 0, saturated
		for _, s := range g.ends {
			c.Least = min(c.Least, int64(^c.least[s]))
		}
	}
	return all, err
}

const saturated = math.MaxUint32 - 1

func (c *Costs) plus(cost uint32, e edge) uint32 {
	return uint32(min(uint64(cost)+uint64(e.cost(c.weight)), saturated))
}

func (c *Costs) relaxMost(e edge) { raise(&c.most[e.to], c.plus(c.most[e.from], e)) }

func (c *Costs) relaxLeast(e edge) bool { return raise(&c.least[e.to], ^c.plus(^c.least[e.from], e)) }

// raise makes *p at least v, and reports whether that changed it.
func raise(p *uint32, v uint32) bool {
	for {
		old := atomic.LoadUint32(p)
		if v <= old || atomic.CompareAndSwapUint32(p, old, v) {
			return v > old
		}
	}
}

// throughCycles finishes what peeling has left: the most cost component by
// component, and the least by Dijkstra's algorithm.
func (c *Costs) throughCycles() error {
	g, part := c.graph, c.graph.cycle.part
	if err := g.proceed("measuring", 12*int64(len(part))); err != nil {
		return err
	}
	var edges []edge
	calls := 0
	load := func(s uint32) error {
		edges = g.appendEdges(edges[:0], s)
		if calls++; calls%4096 == 0 {
			return g.proceed("measuring", 0)
		}
		return nil
	}

	members := grouped(len(part), int(g.cycle.count)+1, func(s int) uint32 { return part[s] })
	for k := g.cycle.count; k > 0 && !c.Unbounded; k-- {
		most := uint32(0)
		for _, s := range members(k) {
			most = max(most, c.most[s])
		}
		for _, s := range members(k) {
			c.most[s] = most
			if err := load(s); err != nil {
				return err
			}
			for _, e := range edges {
				c.Unbounded = c.Unbounded || part[e.to] == k && e.cost(c.weight) > 0
				c.relaxMost(e)
			}
		}
	}

	var open nearestFirst
	note := func(s uint32) { heap.Push(&open, uint64(^c.least[s])<<32|uint64(s)) }
	for s, k := range part {
		if k != unknown && c.least[s] != 0 && len(g.ends) > 0 {
			note(uint32(s))
		}
	}
	for len(open) > 0 {
		item := open[0]
		if heap.Pop(&open); uint32(item>>32) != ^c.least[uint32(item)] {
			continue
		}
		if err := load(uint32(item)); err != nil {
			return err
		}
		for _, e := range edges {
			if c.relaxLeast(e) {
				note(e.to)
			}
		}
	}
	return nil
}

// nearestFirst is a heap of a cost in the upper half and a state in the lower.
type nearestFirst []uint64

func (h *nearestFirst) Len() int           { return len(*h) }
func (h *nearestFirst) Less(i, j int) bool { return (*h)[i] < (*h)[j] }
func (h *nearestFirst) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *nearestFirst) Push(x any)         { *h = append(*h, x.(uint64)) }
func (h *nearestFirst) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}

// Cheapest returns a run that ends at the least cost. Some run must end.
func (c *Costs) Cheapest() (Run, error) {
	path, _ := c.graph.firstPath(
		func(e edge) bool { return ^c.least[e.to] == c.plus(^c.least[e.from], e) },
		func(s uint32) bool { return int64(^c.least[s]) == c.Least && c.graph.isEnd(s) })
	return c.graph.realize(path, true)
}

// Costliest returns a run of the most cost, one that ends if there is such a
// run. If the cost is unbounded it returns a loop that has a cost.
func (c *Costs) Costliest() (Run, error) {
	g := c.graph
	if c.Unbounded {
		return g.lasso(c.weight)
	}
	most := func(s uint32) bool { return int64(c.most[s]) == c.Most }
	ends := slices.ContainsFunc(g.ends, most)
	path, _ := g.firstPath(
		func(e edge) bool { return c.most[e.to] == c.plus(c.most[e.from], e) },
		func(s uint32) bool { return most(s) && (!ends || g.isEnd(s)) })
	return g.realize(path, ends)
}
