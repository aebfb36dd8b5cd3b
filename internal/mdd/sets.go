package mdd

import (
	"cmp"
	"math/big"
	"slices"
)

// The operations on two sets. Higher numbers in the cache stand for relations.
const (
	and = 1 + iota
	or
	minus
)

// And returns the intersection of two sets.
func (f *Forest) And(a, b Set) Set {
	if a, b = min(a, b), max(a, b); a == Empty {
		return Empty
	} else if a == Full || a == b {
		return b
	}
	return f.apply(and, a, b)
}

// Or returns the union of two sets.
func (f *Forest) Or(a, b Set) Set {
	if a, b = min(a, b), max(a, b); a == Full {
		return Full
	} else if a == Empty || a == b {
		return b
	}
	return f.apply(or, a, b)
}

// Minus returns the vectors of a that are not in b.
func (f *Forest) Minus(a, b Set) Set {
	if b == Full || a == b || a == Empty {
		return Empty
	} else if b == Empty {
		return a
	}
	return f.apply(minus, a, b)
}

func (f *Forest) apply(op uint32, a, b Set) Set {
	if s, hit := f.slot(op, a, b); hit {
		return Set(s[3])
	}
	base := len(f.stack)
	for value := range f.nodes.Items[b] {
		x, y := f.child(a, value), f.child(b, value)
		switch op {
		case and:
			x = f.And(x, y)
		case or:
			x = f.Or(x, y)
		default:
			x = f.Minus(x, y)
		}
		f.stack = append(f.stack, uint32(x))
	}
	return f.remember(op, a, b, f.pop(base))
}

// Where returns the vectors that pass a test. widths has the number of values at
// each level. The test gets a whole vector, but must depend only on some levels.
func (f *Forest) Where(widths, levels []int, test func(vector []uint32) bool) Set {
	levels = slices.Compact(slices.Sorted(slices.Values(levels)))
	vector := make([]uint32, len(widths))
	lifted := make([]map[Set]Set, len(levels))
	var build func(i, from int) Set
	build = func(i, from int) Set {
		if i == len(levels) {
			if test(vector) {
				return Full
			}
			return Empty
		}
		base := len(f.stack)
		for value := range uint32(widths[levels[i]]) {
			vector[levels[i]] = value
			child := build(i+1, levels[i]+1)
			f.stack = append(f.stack, uint32(child))
		}
		node := f.pop(base)
		x, ok := lifted[i][node]
		if !ok { // through the levels above that make no difference
			x = node
			for level := levels[i] - 1; level >= from && x > Full; level-- {
				for range widths[level] {
					f.stack = append(f.stack, uint32(x))
				}
				x = f.pop(base)
			}
			lifted[i][node] = x
		}
		return x
	}
	for i := range lifted {
		lifted[i] = map[Set]Set{}
	}
	return build(0, 0)
}

// Among returns, for each k up to most, the vectors that are in exactly k of some sets.
func (f *Forest) Among(sets []Set, most int) []Set {
	exactly := make([]Set, most+1)
	exactly[0] = Full
	for _, x := range slices.Backward(sets) {
		for k := most; k >= 0; k-- {
			if exactly[k] = f.Minus(exactly[k], x); k > 0 {
				exactly[k] = f.Or(exactly[k], f.And(exactly[k-1], x))
			}
		}
	}
	return exactly
}

// Has reports whether a set holds a vector.
func (f *Forest) Has(x Set, vector []uint32) bool {
	for _, value := range vector {
		x = f.child(x, value)
	}
	return x == Full
}

// First returns the least vector, of so many levels, of a set that is not empty.
func (f *Forest) First(x Set, levels int) []uint32 {
	vector := make([]uint32, levels)
	for i := range vector {
		for f.child(x, vector[i]) == Empty {
			vector[i]++
		}
		x = f.child(x, vector[i])
	}
	return vector
}

// Values returns the values that the vectors of a set have at a level, ascending.
func (f *Forest) Values(x Set, widths []int, level int) (values []uint32) {
	nodes := f.paths(x, widths[:level])
	for value := range uint32(widths[level]) {
		for node := range nodes {
			if f.child(node, value) != Empty {
				values = append(values, value)
				break
			}
		}
	}
	return values
}

// Len returns the number of vectors in a set.
func (f *Forest) Len(x Set, widths []int) *big.Int {
	return cmp.Or(f.paths(x, widths)[Full], new(big.Int))
}

// paths returns the nodes below some levels, each with the number of paths to it.
func (f *Forest) paths(x Set, widths []int) map[Set]*big.Int {
	paths := map[Set]*big.Int{x: big.NewInt(1)}
	for _, width := range widths {
		below := map[Set]*big.Int{}
		for node, ways := range paths {
			for value := range uint32(width) {
				child := f.child(node, value)
				if below[child] == nil {
					below[child] = new(big.Int)
				}
				below[child].Add(below[child], ways)
			}
		}
		paths = below
	}
	return paths
}
