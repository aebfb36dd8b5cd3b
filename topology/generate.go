package topology

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
)

// A joint is an edge with its labels at both ends.
type joint struct {
	Edge
	atA, atB Link
	weight   int
}

// assemble puts the joints in lexicographic order and wires them.
func assemble(name string, n int, joints []joint) Graph {
	for i, j := range joints {
		if !j.OneWay && j.A > j.B {
			joints[i] = joint{Edge{A: j.B, B: j.A}, j.atB, j.atA, j.weight}
		}
	}
	slices.SortStableFunc(joints, func(a, b joint) int { return cmp.Or(a.A-b.A, a.B-b.B) })
	edges := make([]Edge, len(joints))
	channels := make([]Channel, 0, 2*len(joints))
	for i, j := range joints {
		edges[i] = j.Edge
		channels = append(channels, Channel{j.A, j.B, j.atA, j.atB, i})
		if !j.OneWay {
			channels = append(channels, Channel{j.B, j.A, j.atB, j.atA, i})
		}
	}
	return wire(name, n, edges, channels)
}

// byNeighbour labels each node's links in the order of the neighbours'
// positions. Links that it can only receive on come last.
func byNeighbour(n int, joints []joint) []joint {
	type end struct {
		deaf, far int
		label     *Link
	}
	ends := make([][]end, n)
	for i := range joints {
		j := &joints[i]
		back := end{far: j.A, label: &j.atB}
		if j.OneWay {
			back.deaf = 1
		}
		ends[j.A] = append(ends[j.A], end{far: j.B, label: &j.atA})
		ends[j.B] = append(ends[j.B], back)
	}
	for _, own := range ends {
		slices.SortFunc(own, func(a, b end) int { return cmp.Or(a.deaf-b.deaf, a.far-b.far) })
		for l, e := range own {
			*e.label = Link(l)
		}
	}
	return joints
}

// generate builds the graph kind:n, whose joints at each position come from at.
func generate(kind string, n, least int, at func(p int, add func(joint))) Graph {
	if n < least || n > MaxNodes {
		return failed("%s:%d is out of range: use %d to %d nodes", kind, n, least, MaxNodes)
	}
	var joints []joint
	for p := range n {
		at(p, func(j joint) { joints = append(joints, j) })
		if len(joints) > MaxEdges {
			return failed("%s:%d has more than %d edges: use fewer nodes", kind, n, MaxEdges)
		}
	}
	if len(joints) > 0 && joints[0].atA == None {
		byNeighbour(n, joints)
	}
	return assemble(fmt.Sprintf("%s:%d", kind, n), n, joints)
}

func unlabelled(a, b int) joint { return joint{Edge: Edge{A: a, B: b}, atA: None} }

// Ring returns a one-way ring: position x sends to x+1 on link [Next].
func Ring(n int) Graph {
	return generate("ring", n, 1, func(p int, add func(joint)) {
		add(joint{Edge: Edge{p, (p + 1) % n, true}, atA: Next, atB: Next + 1})
	})
}

// BiRing returns a two-way ring: [Left] of position x is x-1 and [Right] is x+1.
func BiRing(n int) Graph {
	return generate("biring", n, 2, func(p int, add func(joint)) {
		add(joint{Edge: Edge{A: p, B: (p + 1) % n}, atA: Right, atB: Left})
	})
}

// Path returns n nodes in a line.
func Path(n int) Graph {
	return generate("path", n, 1, func(p int, add func(joint)) {
		if p > 0 {
			add(unlabelled(p-1, p))
		}
	})
}

// Star returns n nodes, with position 0 joined to all the others.
func Star(n int) Graph {
	return generate("star", n, 1, func(p int, add func(joint)) {
		if p > 0 {
			add(unlabelled(0, p))
		}
	})
}

// Complete returns the complete graph with a sense of direction: link e of
// position x, for e from 1 to n-1, leads to x+e mod n.
func Complete(n int) Graph {
	return generate("complete", n, 1, func(p int, add func(joint)) {
		for q := range p {
			add(joint{Edge: Edge{A: q, B: p}, atA: Link(p - q), atB: Link(n - p + q)})
		}
	})
}

// Hypercube returns 2^d nodes: link l of position x leads to x XOR 2^l.
func Hypercube(d int) Graph {
	if most := bits.Len(MaxNodes) - 1; d < 1 || d > most {
		return failed("hypercube:%d is out of range: use 1 to %d dimensions", d, most)
	}
	g := generate("hypercube", 1<<d, 2, func(p int, add func(joint)) {
		for l := range Link(d) {
			if q := p ^ 1<<l; p < q {
				add(joint{Edge: Edge{A: p, B: q}, atA: l, atB: l})
			}
		}
	})
	g.name = fmt.Sprintf("hypercube:%d", d)
	return g
}

// Grid returns a mesh, with positions numbered row by row.
func Grid(rows, columns int) Graph {
	if rows < 1 || columns < 1 || rows > MaxNodes/columns {
		return failed("grid:%dx%d is out of range: use 1 to %d nodes", rows, columns, MaxNodes)
	}
	g := generate("grid", rows*columns, 1, func(p int, add func(joint)) {
		if p%columns > 0 {
			add(unlabelled(p-1, p))
		}
		if p >= columns {
			add(unlabelled(p-columns, p))
		}
	})
	g.name = fmt.Sprintf("grid:%dx%d", rows, columns)
	return g
}

// FromEdges returns the graph of n nodes with these edges. Each node's links
// are in the order of its neighbours' positions. weights is nil, or has a
// weight for each of the edges in the order given.
func FromEdges(n int, edges []Edge, weights []int) Graph {
	switch {
	case n < 1 || n > MaxNodes:
		return failed("the network has %d nodes: use 1 to %d", n, MaxNodes)
	case len(edges) > MaxEdges:
		return failed("the network has %d edges: use at most %d", len(edges), MaxEdges)
	case weights != nil && len(weights) != len(edges):
		return failed("%d weights for %d edges: give one weight for each edge", len(weights), len(edges))
	case n == 1 && len(edges) == 0:
		return Path(1)
	}
	joints := make([]joint, len(edges))
	taken := make(map[[2]int]bool, 2*len(edges))
	for i, e := range edges {
		switch {
		case min(e.A, e.B) < 0 || max(e.A, e.B) >= n:
			return failed("edge %v leaves the network: positions go from 0 to %d", e, n-1)
		case e.A == e.B:
			return failed("edge %v joins a node to itself: remove it", e)
		case taken[[2]int{e.A, e.B}] || !e.OneWay && taken[[2]int{e.B, e.A}]:
			return failed("edge %v is given twice: remove one", e)
		}
		taken[[2]int{e.A, e.B}] = true
		if !e.OneWay {
			taken[[2]int{e.B, e.A}] = true
		}
		joints[i].Edge = e
		if weights != nil {
			joints[i].weight = weights[i]
		}
	}
	if part := Components(n, edges); slices.Max(part) > 0 {
		return failed("the network is disconnected: nothing joins positions 0 and %d; positions count from 0, and each needs an edge",
			slices.Index(part, 1))
	}
	g := assemble("", n, byNeighbour(n, joints))
	if weights != nil {
		for _, j := range joints {
			g.weights = append(g.weights, j.weight)
		}
	}
	return g
}

// Components numbers the connected parts of n nodes from 0, in the order of
// their first positions, and returns each position's part. It ignores directions.
func Components(n int, edges []Edge) []int {
	root := make([]int, n)
	for p := range root {
		root[p] = p
	}
	find := func(p int) int {
		for root[p] != p {
			root[p] = root[root[p]]
			p = root[p]
		}
		return p
	}
	for _, e := range edges {
		a, b := find(e.A), find(e.B)
		root[max(a, b)] = min(a, b)
	}
	part, parts := make([]int, n), 0
	for p := range part {
		if r := find(p); r < p {
			part[p] = part[r]
		} else {
			part[p] = parts
			parts++
		}
	}
	return part
}
