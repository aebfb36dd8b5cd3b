package mdd

import "slices"

// A Relation leads from vectors to vectors. It is an automaton that reads the two
// level by level. The nil Relation leads from each vector to itself.
type Relation struct {
	id    uint32
	width int // of the vectors that it leads from, at this level
	arcs  []Arc
}

// An Arc is one way through a level of a [Relation].
type Arc struct {
	From, To uint32
	Label    uint32 // the caller's; 0 on an arc that does nothing
	Next     *Relation
}

// Relate returns the relation that starts with one of some arcs.
func (f *Forest) Relate(width int, arcs []Arc) *Relation {
	f.relations++
	f.Pause(0)
	return &Relation{minus + f.relations, width, arcs}
}

// Compile turns a set of another forest into a relation. That set has two levels
// for each of the relation's: a value, and a label. arcs returns what each pair
// stands for, without Next. Label 0 must keep the value. widths are the relation's.
func (f *Forest) Compile(other *Forest, x Set, pairs, widths []int, arcs func(level int, value, label uint32) []Arc) *Relation {
	type place struct {
		x     Set
		level int
	}
	done := map[place]*Relation{}
	var compile func(x Set, level int) *Relation
	compile = func(x Set, level int) *Relation {
		r, ok := done[place{x, level}]
		if ok || level == len(widths) {
			return r
		}
		var all []Arc
		for value := range uint32(pairs[2*level]) {
			for label, labels := uint32(0), other.child(x, value); labels != Empty && int(label) < pairs[2*level+1]; label++ {
				if rest := other.child(labels, label); rest != Empty {
					for _, arc := range arcs(level, value, label) {
						arc.Label, arc.Next = label, compile(rest, level+1)
						all = append(all, arc)
					}
				}
			}
		}
		if len(all) != widths[level] || slices.ContainsFunc(all, func(a Arc) bool { return a.Label != 0 || a.Next != nil }) {
			r = f.Relate(widths[level], all)
			f.arcs += len(all)
		}
		done[place{x, level}] = r
		return r
	}
	return compile(x, 0)
}

// Before returns the vectors that a relation leads from into a set.
func (f *Forest) Before(r *Relation, x Set) Set {
	if r == nil || x == Empty {
		return x
	}
	if s, hit := f.slot(r.id, x, 0); hit {
		return Set(s[3])
	}
	base := len(f.stack)
	f.stack = append(f.stack, make([]uint32, r.width)...)
	for i := range r.arcs {
		if arc := &r.arcs[i]; f.child(x, arc.To) != Empty {
			more := f.Before(arc.Next, f.child(x, arc.To))
			union := f.Or(Set(f.stack[base+int(arc.From)]), more)
			f.stack[base+int(arc.From)] = uint32(union)
		}
	}
	return f.remember(r.id, x, 0, f.pop(base))
}

// Step returns the first vector of a set to which a relation leads from a given
// one, with the labels on the way; or nil if there is none.
func (f *Forest) Step(r *Relation, from []uint32, into Set) (to, labels []uint32) {
	type place struct {
		r *Relation
		x Set
	}
	to, labels = slices.Clone(from), make([]uint32, len(from))
	failed := map[place]bool{}
	var find func(r *Relation, x Set, level int) bool
	find = func(r *Relation, x Set, level int) bool {
		if r == nil {
			return f.Has(x, from[level:])
		}
		if x == Empty || failed[place{r, x}] {
			return false
		}
		for _, arc := range r.arcs {
			if arc.From == from[level] && find(arc.Next, f.child(x, arc.To), level+1) {
				to[level], labels[level] = arc.To, arc.Label
				return true
			}
		}
		failed[place{r, x}] = true
		return false
	}
	if !find(r, into, 0) {
		return nil, nil
	}
	return to, labels
}
