package state

// A Seq is a list of numbers within a [Sequences]. Equal lists have equal Seqs.
type Seq struct {
	Len  uint32
	Root uint32
}

// Sequences stores lists of numbers so that a change at either end costs time
// and memory logarithmic in the length. Make one with [NewSequences].
//
// A list is a Braun tree: the first item at the root, the items at odd indices
// on the left, and the others on the right. Its shape depends on the length
// alone, and equal subtrees are stored once, so equal lists share a root. A
// tree of one item is not stored at all: its root is the item.
type Sequences struct {
	cells []Pair // a tree is the cell (item, the cell (left, right))
	index PairMap
}

// NewSequences returns an empty store. The zero [Seq] is its empty list.
func NewSequences() Sequences { return Sequences{index: NewPairMap()} }

// Bytes returns the memory in use.
func (s *Sequences) Bytes() int64 { return 8*int64(cap(s.cells)) + s.index.Bytes() }

func (s *Sequences) cell(a, b uint32) uint32 {
	id, ok := s.index.Get(a, b)
	if !ok {
		id.A = uint32(len(s.cells))
		s.cells = append(Room(s.cells, 1), Pair{a, b})
		s.index.Put(a, b, id)
	}
	return id.A
}

func (s *Sequences) join(item uint32, left, right Seq) Seq {
	if left.Len == 0 {
		return Seq{1, item}
	}
	return Seq{1 + left.Len + right.Len, s.cell(item, s.cell(left.Root, right.Root))}
}

func (s *Sequences) split(q Seq) (item uint32, left, right Seq) {
	if q.Len == 1 {
		return q.Root, left, right
	}
	top := s.cells[q.Root]
	below := s.cells[top.B]
	return top.A, Seq{q.Len / 2, below.A}, Seq{(q.Len - 1) / 2, below.B}
}

// At returns the item at an index.
func (s *Sequences) At(q Seq, i uint32) uint32 {
	item, left, right := s.split(q)
	switch {
	case i == 0:
		return item
	case i%2 == 1:
		return s.At(left, i/2)
	}
	return s.At(right, i/2-1)
}

// Append returns q with an item added at the end.
func (s *Sequences) Append(q Seq, last uint32) Seq {
	if q.Len == 0 {
		return Seq{1, last}
	}
	item, left, right := s.split(q)
	if q.Len%2 == 1 {
		return s.join(item, s.Append(left, last), right)
	}
	return s.join(item, left, s.Append(right, last))
}

func (s *Sequences) prepend(first uint32, q Seq) Seq {
	if q.Len == 0 {
		return Seq{1, first}
	}
	item, left, right := s.split(q)
	return s.join(first, s.prepend(item, right), left)
}

// Remove returns q without the item at an index, at a cost that grows with the index.
func (s *Sequences) Remove(q Seq, i uint32) Seq {
	item, left, right := s.split(q)
	rest := Seq{}
	if left.Len > 0 {
		rest = s.join(s.At(left, 0), right, s.Remove(left, 0))
	}
	if i == 0 {
		return rest
	}
	return s.prepend(item, s.Remove(rest, i-1))
}
