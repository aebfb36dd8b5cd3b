// Package topology describes the network that an algorithm runs on: its nodes
// and links, and the ids, initiators and weights laid over them.
//
// A [Graph] comes from a generator ([Ring], [Grid], ...), from [FromEdges] or
// from [Parse]. Nodes have positions 0..N-1, which this package uses, and ids,
// which algorithms and their users see.
package topology

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// The largest network that can be built.
const (
	MaxNodes = 10_000
	MaxEdges = 100_000
)

// A Link is a node's own label for one of its connections. The labels that a
// node can send on are below the number of nodes.
type Link int

// Links with a fixed meaning.
const (
	None  Link = -1 // no link
	Next  Link = 0  // on a one-way ring, to the following position
	Left  Link = 0  // on a [BiRing], to the preceding position
	Right Link = 1  // on a [BiRing], to the following position
)

// An Edge joins two positions.
type Edge struct {
	A, B   int
	OneWay bool // only A sends, to B
}

// A Channel is one direction of an edge: a queue of messages.
type Channel struct {
	From, To int  // positions
	Out, In  Link // its label at From and at To
	Edge     int  // index into [Graph.Edges]
}

// A Graph is an immutable, connected network. A mistake in building one is
// kept inside it, so that calls can be chained; [Graph.Err] returns it, and so
// does every check.
type Graph struct {
	*wiring
	ids        []int
	initiators []bool // nil: not chosen
	weights    []int  // nil: not chosen
	err        error
}

// wiring is the part of a Graph that its relabellings share.
type wiring struct {
	name     string // the generator's spec, or "" for a list of edges
	edges    []Edge
	channels []Channel // sorted by (To, In)
	firstIn  []int     // position -> its first inbound channel
	out      [][]int   // position -> label -> channel, or -1
	links    [][]Link
}

func failed(format string, args ...any) Graph { return Graph{err: fmt.Errorf(format, args...)} }

// wire indexes the channels of n nodes, and gives the nodes the ids 1..n.
func wire(name string, n int, edges []Edge, channels []Channel) Graph {
	slices.SortFunc(channels, func(a, b Channel) int { return cmp.Or(a.To-b.To, int(a.In-b.In)) })
	w := &wiring{
		name: name, edges: edges, channels: channels,
		firstIn: make([]int, n+1), out: make([][]int, n), links: make([][]Link, n),
	}
	for i, c := range channels {
		w.firstIn[c.To+1]++
		for len(w.out[c.From]) <= int(c.Out) {
			w.out[c.From] = append(w.out[c.From], -1)
		}
		w.out[c.From][c.Out] = i
		w.links[c.From] = append(w.links[c.From], c.Out)
	}
	ids := make([]int, n)
	for p := range n {
		w.firstIn[p+1] += w.firstIn[p]
		slices.Sort(w.links[p])
		ids[p] = p + 1
	}
	return Graph{wiring: w, ids: ids}
}

// Err returns the first mistake made in building g. The methods that inspect a
// graph may be called only if it is nil.
func (g Graph) Err() error {
	if g.err == nil && g.wiring == nil {
		return errors.New("no network given: build one with the topology package, such as topology.Ring(5)")
	}
	return g.err
}

// N returns the number of nodes.
func (g Graph) N() int { return len(g.ids) }

// ID returns the id of the node at a position.
func (g Graph) ID(pos int) int { return g.ids[pos] }

// IDs returns the ids, by position.
func (g Graph) IDs() []int { return slices.Clone(g.ids) }

// Initiates reports whether the node at a position is an initiator.
func (g Graph) Initiates(pos int) bool { return g.initiators == nil || g.initiators[pos] }

// Initiators returns the initiators' ids in ascending order, or nil if none
// were chosen, in which case every node initiates.
func (g Graph) Initiators() []int {
	var ids []int
	for p, yes := range g.initiators {
		if yes {
			ids = append(ids, g.ids[p])
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Edges returns the edges in lexicographic order. Do not change the slice.
func (g Graph) Edges() []Edge { return g.edges }

// Weight returns the weight of an edge: by default, its index plus one.
func (g Graph) Weight(edge int) int {
	if g.weights == nil {
		return edge + 1
	}
	return g.weights[edge]
}

// Weights returns the weights, by edge, or nil if none were chosen.
func (g Graph) Weights() []int { return slices.Clone(g.weights) }

// Channels returns every channel, ordered by receiver and then by the
// receiver's label. Do not change the slice.
func (g Graph) Channels() []Channel { return g.channels }

// Inbound returns the range of [Graph.Channels] that leads to a position.
func (g Graph) Inbound(pos int) (first, end int) { return g.firstIn[pos], g.firstIn[pos+1] }

// Links returns the links that a position can send on, in ascending order. Do
// not change the slice.
func (g Graph) Links(pos int) []Link { return g.links[pos] }

// Outbound returns the index of the channel on which a position sends over a
// link, or false if it cannot send there.
func (g Graph) Outbound(pos int, l Link) (int, bool) {
	if l < 0 || int(l) >= len(g.out[pos]) {
		return -1, false
	}
	return g.out[pos][l], g.out[pos][l] >= 0
}

// Across returns the position at the far end of a link and the index of its
// edge, or false if there is no such link.
func (g Graph) Across(pos int, l Link) (far, edge int, ok bool) {
	if i, ok := g.Outbound(pos, l); ok {
		return g.channels[i].To, g.channels[i].Edge, true
	}
	for _, c := range g.channels[g.firstIn[pos]:g.firstIn[pos+1]] {
		if c.In == l {
			return c.From, c.Edge, true
		}
	}
	return 0, 0, false
}

// WithIDs gives the nodes these ids, by position. Ids may repeat, which breaks
// an assumption of most algorithms. Initiators stay at their positions.
func (g Graph) WithIDs(ids ...int) Graph {
	switch {
	case g.Err() != nil:
		return g
	case len(ids) != g.N():
		return failed("%d ids for %d nodes: give one id for each node", len(ids), g.N())
	case slices.Min(ids) < 1:
		return failed("id %d is not positive: use ids from 1 up", slices.Min(ids))
	}
	g.ids = slices.Clone(ids)
	if g.initiators != nil {
		chosen := make(map[int]bool, len(ids))
		for p, id := range ids {
			if was, seen := chosen[id]; seen && was != g.initiators[p] {
				return failed("id %d is on an initiator and on another node: choose the ids before the initiators", id)
			}
			chosen[id] = g.initiators[p]
		}
	}
	return g
}

// Descending gives the nodes the ids N..1.
func (g Graph) Descending() Graph {
	ids := make([]int, g.N())
	for p := range ids {
		ids[p] = len(ids) - p
	}
	return g.WithIDs(ids...)
}

// WithInitiators lets only the nodes with these ids wake by themselves.
func (g Graph) WithInitiators(ids ...int) Graph {
	if g.Err() != nil {
		return g
	}
	if len(ids) == 0 {
		return failed("no initiators: name at least one id")
	}
	g.initiators = make([]bool, g.N())
	for _, id := range ids {
		if !slices.Contains(g.ids, id) {
			return failed("initiator %d is no node's id: the ids are %s", id, abridge(join(g.ids)))
		}
		for p := range g.ids {
			g.initiators[p] = g.initiators[p] || g.ids[p] == id
		}
	}
	return g
}

// WithWeights gives the edges these weights, in the order of [Graph.Edges].
func (g Graph) WithWeights(weights ...int) Graph {
	if g.Err() != nil {
		return g
	}
	if len(weights) != len(g.edges) {
		return failed("%d weights for %d edges: give one weight for each edge", len(weights), len(g.edges))
	}
	g.weights = slices.Clone(weights)
	return g
}

// Name returns what users call the node at a position: its id, and where ids
// repeat, its position too ("3@0").
func (g Graph) Name(pos int) string {
	id := g.ids[pos]
	if slices.Contains(g.ids[:pos], id) || slices.Contains(g.ids[pos+1:], id) {
		return fmt.Sprintf("%d@%d", id, pos)
	}
	return fmt.Sprint(id)
}
