// Package mdd holds very large sets of vectors as multi-valued decision diagrams.
//
// A diagram has a level for each element of the vectors, and a node has a child
// for each value of that element. No level is skipped, except that [Empty] and
// [Full] end a path anywhere. Equal sets are the same [Set].
package mdd

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/recount/recount/state"
)

// A Set is a node of a [Forest]. [Forest.Collect] renumbers them.
type Set uint32

// The sets of no vector and of every vector.
const (
	Empty Set = iota
	Full
)

// A Forest holds sets. It must be freed.
type Forest struct {
	// A node is its number of children, and then the children. A Set is where it starts.
	nodes  state.Array
	end    int
	count  int
	unique state.Array // an open-addressed table of the nodes
	cache  state.Array // an operation, two operands and the result, in a slot each
	stack  []uint32    // the children of the nodes under construction
	kept   int         // end, after the last collection

	relations uint32
	arcs      int
	nextPause int
	work      int
	allow     func(bytes int64, work int) error
}

// An abort carries an error out of a recursion, to [Try].
type abort struct{ error }

// New returns a forest. allow is asked now and then whether the forest may take so
// many bytes, after as much work as so many narrow nodes take. Its error ends [Try].
func New(allow func(bytes int64, work int) error) *Forest {
	return &Forest{allow: allow, end: 2}
}

// Try runs operations on forests, and returns the error that cut them short, if
// one did. Every operation must run inside it.
func Try(operations func()) (err error) {
	defer func() {
		if p := recover(); p != nil {
			stop, ok := p.(abort)
			if !ok {
				panic(p)
			}
			err = stop.error
		}
	}()
	operations()
	return nil
}

func must(err error) {
	if err != nil {
		panic(abort{err})
	}
}

// Free releases the forest's memory.
func (f *Forest) Free() {
	f.nodes.Free()
	f.unique.Free()
	f.cache.Free()
}

// Pause asks whether the work may go on, with so many more bytes.
func (f *Forest) Pause(more int64) {
	must(f.allow(4*int64(f.end+len(f.unique.Items)+len(f.cache.Items))+48*int64(f.arcs)+more, f.work))
}

func (f *Forest) children(x Set) []uint32 { return f.nodes.Items[x+1:][:f.nodes.Items[x]] }

func (f *Forest) child(x Set, value uint32) Set {
	if x <= Full {
		return x
	}
	return Set(f.nodes.Items[uint32(x)+1+value])
}

func hash(words []uint32) uint32 {
	h := uint64(len(words))
	for _, w := range words {
		h = (h + uint64(w)) * 0x9E3779B97F4A7C15
	}
	return uint32((h ^ h>>29) * 0xBF58476D1CE4E5B9 >> 32)
}

// pop returns the node whose children are on the stack from base on.
func (f *Forest) pop(base int) Set {
	children := f.stack[base:]
	f.stack = f.stack[:base]
	if f.work += 1 + len(children)/16; f.work >= f.nextPause {
		f.nextPause = f.work + 1<<14
		f.Pause(0)
	}
	if first := children[0]; Set(first) <= Full && !slices.ContainsFunc(children, func(c uint32) bool { return c != first }) {
		return Set(first)
	}
	if 2*f.count >= len(f.unique.Items) {
		f.rehash(2 * len(f.unique.Items))
	}
	slots := f.unique.Items
	i := hash(children) & uint32(len(slots)-1)
	for ; slots[i] != 0; i = (i + 1) & uint32(len(slots)-1) {
		if slices.Equal(f.children(Set(slots[i])), children) {
			return Set(slots[i])
		}
	}
	if need := f.end + 1 + len(children); need > len(f.nodes.Items) {
		if int64(need) > 1<<31 {
			must(state.ErrFull)
		}
		must(f.nodes.Grow(2 * need))
	}
	x := Set(f.end)
	f.nodes.Items[x] = uint32(len(children))
	f.end += 1 + copy(f.nodes.Items[x+1:], children)
	slots[i] = uint32(x)
	f.count++
	return x
}

// rehash makes a new table of the nodes, of at least some size, and an empty cache to
// match. If it is cut short there is neither, until it is called again.
func (f *Forest) rehash(size int) {
	size = max(size, 1<<8, 1<<bits.Len(uint(2*f.count)))
	f.unique.Free()
	f.cache.Free()
	f.Pause(36 * int64(size))
	if err := errors.Join(f.unique.Grow(size), f.cache.Grow(8*size)); err != nil {
		f.unique.Free()
		f.cache.Free()
		must(err)
	}
	slots := f.unique.Items
	for x := Set(2); int(x) < f.end; x += Set(1 + f.nodes.Items[x]) {
		i := hash(f.children(x)) & uint32(size-1)
		for slots[i] != 0 {
			i = (i + 1) & uint32(size-1)
		}
		slots[i] = uint32(x)
	}
}

// slot returns the place in the cache for an operation, and whether it is there.
// The place is good only until the next node is made.
func (f *Forest) slot(op uint32, a, b Set) (_ []uint32, hit bool) {
	if f.cache.Items == nil {
		f.rehash(0)
	}
	h := ((uint64(a)<<32|uint64(b))*0x9E3779B97F4A7C15 + uint64(op)) * 0xBF58476D1CE4E5B9 >> 32
	s := f.cache.Items[h&uint64(len(f.cache.Items)-4):][:4]
	return s, s[0] == op && s[1] == uint32(a) && s[2] == uint32(b)
}

func (f *Forest) remember(op uint32, a, b, result Set) Set {
	s, _ := f.slot(op, a, b)
	s[0], s[1], s[2], s[3] = op, uint32(a), uint32(b), uint32(result)
	return result
}

// Collect drops every node that is not part of the given sets, and renumbers
// those; unless the forest has grown too little since it last did. If eager, it
// always does.
func (f *Forest) Collect(eager bool, roots []*Set) {
	if !eager && f.end < 4*f.kept+1<<24 {
		return
	}
	// A node comes after its children, so one pass down marks and one pass up moves.
	f.Pause(4 * int64(f.count))
	const live = 1 << 31
	nodes, all := f.nodes.Items, make([]Set, 0, f.count)
	for x := Set(2); int(x) < f.end; x += Set(1 + nodes[x]) {
		all = append(all, x)
	}
	mark := func(x Set) {
		if x > Full {
			nodes[x] |= live
		}
	}
	for _, root := range roots {
		mark(*root)
	}
	for _, x := range slices.Backward(all) {
		for i := uint32(0); nodes[x]&live != 0 && i < nodes[x]&^live; i++ {
			mark(f.child(x, i))
		}
	}
	all = slices.DeleteFunc(all, func(x Set) bool { return nodes[x]&live == 0 })
	moved := make([]Set, len(all))
	place := func(x Set) Set {
		if i, ok := slices.BinarySearch(all, x); ok {
			return moved[i]
		}
		return x
	}
	f.end, f.count = 2, len(all)
	for i, x := range all {
		width := nodes[x] &^ live
		moved[i], nodes[f.end] = Set(f.end), width
		for k := range width {
			nodes[f.end+1+int(k)] = uint32(place(Set(nodes[uint32(x)+1+k])))
		}
		f.end += 1 + int(width)
	}
	for _, root := range roots {
		*root = place(*root)
	}
	f.kept = f.end
	f.rehash(len(f.unique.Items))
}
