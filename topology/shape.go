package topology

import "slices"

// A Shape is a class of graphs that an algorithm can run on. The zero Shape
// admits every graph.
type Shape struct {
	Name    string           // with its article: "a one-way ring"
	Example string           // the spec of a small member
	Admits  func(Graph) bool // nil admits every graph
}

// The shapes that textbook algorithms assume. They go by structure, so a ring
// read from a file is a ring.
var (
	// OneWayRing has one link to send on at each node, [Next].
	OneWayRing = Shape{"a one-way ring", "ring:5", func(g Graph) bool {
		return g.regular(1) && !slices.ContainsFunc(g.edges, func(e Edge) bool { return !e.OneWay })
	}}
	// TwoWayRing has the links 0 and 1 at each node. Only a [BiRing] promises
	// that they point the same way everywhere.
	TwoWayRing = Shape{"a two-way ring", "biring:4", func(g Graph) bool { return g.twoWay() && g.regular(2) }}
	// OrientedRing is a two-way ring whose nodes are in the order of their positions.
	OrientedRing = Shape{"a two-way ring, with its nodes in order", "biring:5", func(g Graph) bool { return TwoWayRing.Admits(g) && g.inOrder() }}
	// DirectedRing has a predecessor for each node: it is a [OneWayRing] or an [OrientedRing].
	DirectedRing = Shape{"a ring", "ring:5", func(g Graph) bool { return OneWayRing.Admits(g) || OrientedRing.Admits(g) }}
	// Line is a two-way path whose nodes are in the order of their positions.
	Line = Shape{"a path of two or more nodes", "path:5", func(g Graph) bool {
		return Tree.Admits(g) && !slices.ContainsFunc(g.edges, func(e Edge) bool { return e.B != e.A+1 })
	}}
	// TwoWay is any network whose links all work both ways.
	TwoWay = Shape{"two or more nodes and two-way links", "biring:4", Graph.twoWay}
	// Tree is a two-way network without cycles.
	Tree = Shape{"a tree of two or more nodes", "path:4", func(g Graph) bool {
		return g.twoWay() && len(g.edges) == g.N()-1
	}}
	// Clique joins every pair of nodes, under any labels.
	Clique = Shape{"a complete graph of two or more nodes", "complete:4", func(g Graph) bool {
		return g.twoWay() && g.regular(g.N()-1)
	}}
	// OrientedClique is labelled as [Complete] is.
	OrientedClique = Shape{"a complete graph of two or more nodes with a sense of direction", "complete:4", func(g Graph) bool {
		return Clique.Admits(g) && g.labelled(func(c Channel) int { return (c.From + int(c.Out)) % g.N() })
	}}
	// OrientedHypercube is labelled as [Hypercube] is.
	OrientedHypercube = Shape{"a hypercube with links labelled by dimension", "hypercube:2", func(g Graph) bool {
		return g.twoWay() && g.N() == 1<<len(g.links[0]) && g.regular(len(g.links[0])) &&
			g.labelled(func(c Channel) int { return c.From ^ 1<<c.Out })
	}}
)

func (g Graph) twoWay() bool { return g.N() > 1 && len(g.channels) == 2*len(g.edges) }

func (g Graph) inOrder() bool {
	return !slices.ContainsFunc(g.edges, func(e Edge) bool { return e.B != e.A+1 && e.B-e.A != g.N()-1 })
}

func (g Graph) regular(degree int) bool {
	for p, links := range g.links {
		if len(links) != degree || g.firstIn[p+1]-g.firstIn[p] != degree {
			return false
		}
	}
	return true
}

func (g Graph) labelled(leadsTo func(Channel) int) bool {
	return !slices.ContainsFunc(g.channels, func(c Channel) bool { return c.To != leadsTo(c) })
}
