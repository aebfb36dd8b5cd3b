package topology

import (
	"math/bits"
	"slices"
)

// The most nodes for which every connected graph, or every tree, can be listed.
const (
	MaxConnected = 9
	MaxTrees     = 16
)

// connectedGraphs returns one connected graph of n nodes from each isomorphism
// class, for n from 1 to MaxConnected.
func connectedGraphs(n int) [][]Edge { return enumerate(n, n) }

// trees returns one tree of n nodes from each isomorphism class, for n from 1
// to MaxTrees.
func trees(n int) [][]Edge { return enumerate(n, 1) }

// An adjacency holds each position's neighbours, as a set of bits.
type adjacency [MaxTrees]uint16

// enumerate lists the connected graphs of n nodes in canonical form, in which
// no position has more than fan earlier neighbours: fewest edges first, then
// greatest code first. Shards of a sweep rely on this order.
//
// A graph's code has a bit for each pair of positions, in the order 0-1, 0-2,
// 1-2, 0-3, ..., and its canonical form is the numbering with the greatest code.
// The first k nodes of a canonical form are canonical too, since their code is
// a prefix of the whole. If the graph is connected so are they, since a node
// with an earlier neighbour beats one without. So adding a node to each smaller
// form in every way, and keeping what is canonical, finds each class once.
func enumerate(n, fan int) [][]Edge {
	var graphs [][]Edge
	var grow func(g adjacency, size int)
	grow = func(g adjacency, size int) {
		if size == n {
			graphs = append(graphs, g.edges(n))
			return
		}
		var attach func(g adjacency, from, room int)
		attach = func(g adjacency, from, room int) {
			for p := from; p < size && room > 0; p++ {
				joined := g
				joined[p] |= 1 << size
				joined[size] |= 1 << p
				attach(joined, p+1, room-1)
			}
			if g[size] != 0 && !g.beaten(make([]int, 0, MaxTrees), 1<<(size+1)-1) {
				grow(g, size+1)
			}
		}
		attach(g, 0, fan)
	}
	grow(adjacency{}, 1)
	slices.SortStableFunc(graphs, func(a, b []Edge) int { return len(a) - len(b) })
	return graphs
}

// beaten reports whether g has a greater code under some numbering that starts
// with the nodes in placed, which tie with g so far, and goes on with the rest.
func (g *adjacency) beaten(placed []int, rest uint16) bool {
	if rest == 0 {
		return false
	}
	ties := rest
	for p, node := range placed {
		if g[len(placed)]>>p&1 == 1 {
			ties &= g[node]
		} else if ties&g[node] != 0 {
			return true
		}
	}
	for tried := -1; ties != 0; ties &= ties - 1 {
		node := bits.TrailingZeros16(ties)
		if tried >= 0 && g[node]&^(1<<tried) == g[tried]&^(1<<node) {
			continue // swapping two nodes with the same neighbours changes nothing
		}
		if g.beaten(append(placed, node), rest&^(1<<node)) {
			return true
		}
		tried = node
	}
	return false
}

// edges returns the edges among the first n positions, in lexicographic order.
func (g *adjacency) edges(n int) []Edge {
	ends := 0
	for _, neighbours := range g {
		ends += bits.OnesCount16(neighbours)
	}
	edges := make([]Edge, 0, ends/2)
	for a := range n {
		for b := a + 1; b < n; b++ {
			if g[a]>>b&1 == 1 {
				edges = append(edges, Edge{A: a, B: b})
			}
		}
	}
	return edges
}
