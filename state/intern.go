package state

import "github.com/dgryski/go-farm"

// An Interner numbers byte strings from 0, in the order first seen. The zero
// value is empty. Reading is safe from many goroutines while none adds.
type Interner struct {
	text  []byte
	ends  []int
	slots []uint64 // the hash's upper half, then the number plus one
}

// Len returns how many strings there are.
func (t *Interner) Len() int { return len(t.ends) }

// At returns the string with a number.
func (t *Interner) At(id uint32) string {
	start := 0
	if id > 0 {
		start = t.ends[id-1]
	}
	return frozen(t.text[start:t.ends[id]])
}

// Bytes returns the memory in use.
func (t *Interner) Bytes() int64 { return int64(cap(t.text)) + 8*int64(cap(t.ends)+len(t.slots)) }

// probe returns the slot that holds s, or the free one where it belongs.
func (t *Interner) probe(s []byte) (slot *uint64, tag uint64) {
	tag = farm.Hash64(s) >> 32
	for i := tag; ; i++ {
		slot = &t.slots[i&uint64(len(t.slots)-1)]
		if *slot == 0 || *slot>>32 == tag && t.At(uint32(*slot)-1) == string(s) {
			return slot, tag
		}
	}
}

// Find returns the number of s, if it has one.
func (t *Interner) Find(s []byte) (uint32, bool) {
	if t.slots == nil {
		return 0, false
	}
	slot, _ := t.probe(s)
	return uint32(*slot) - 1, *slot != 0
}

// Add returns the number of s, and whether it is new. It copies s.
func (t *Interner) Add(s []byte) (id uint32, fresh bool) {
	if 4*len(t.ends) >= 3*len(t.slots) {
		t.grow()
	}
	slot, tag := t.probe(s)
	if fresh = *slot == 0; fresh {
		t.text = append(Room(t.text, len(s)), s...)
		t.ends = append(Room(t.ends, 1), len(t.text))
		*slot = tag<<32 | uint64(len(t.ends))
	}
	return uint32(*slot) - 1, fresh
}

// AddString is Add for a string.
func (t *Interner) AddString(s string) (id uint32, fresh bool) { return t.Add(stringBytes(s)) }

// FindString is Find for a string.
func (t *Interner) FindString(s string) (uint32, bool) { return t.Find(stringBytes(s)) }

func (t *Interner) grow() {
	old := t.slots
	t.slots = make([]uint64, max(16, 2*len(old)))
	mask := uint64(len(t.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			i := slot >> 32 & mask
			for t.slots[i] != 0 {
				i = (i + 1) & mask
			}
			t.slots[i] = slot
		}
	}
}

// Room returns s with capacity for n more elements. It doubles, where append
// would copy a large table many times over.
func Room[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(make([]T, 0, max(8, 2*len(s)+n)), s...)
}

// A Pair is two numbers.
type Pair struct{ A, B uint32 }

// A PairMap maps pairs to pairs, several times faster than a Go map. Make one
// with [NewPairMap]. Reading is safe from many goroutines while none writes.
type PairMap struct {
	slots []pairSlot
	shift uint8
	used  int
}

type pairSlot struct {
	key   uint64 // plus one, so that zero is free
	value Pair
}

// NewPairMap returns an empty map.
func NewPairMap() PairMap { return PairMap{slots: make([]pairSlot, 8), shift: 64 - 3} }

func (m *PairMap) slot(key uint64) *pairSlot {
	for i := key * 0x9E3779B97F4A7C15 >> (m.shift & 63); ; i++ {
		if s := &m.slots[i&uint64(len(m.slots)-1)]; s.key == key || s.key == 0 {
			return s
		}
	}
}

// Get returns the value under (a, b), if there is one.
func (m *PairMap) Get(a, b uint32) (Pair, bool) {
	s := m.slot(uint64(a)<<32 + uint64(b) + 1)
	return s.value, s.key != 0
}

// Put stores a value under (a, b).
func (m *PairMap) Put(a, b uint32, value Pair) {
	// A small map is kept sparse, for speed; a large one dense, for memory.
	if n := len(m.slots); 4*m.used >= 3*n || 3*m.used >= n && n < 1<<15 {
		old := m.slots
		m.slots, m.shift = make([]pairSlot, 2*n), m.shift-1
		for _, s := range old {
			if s.key != 0 {
				*m.slot(s.key) = s
			}
		}
	}
	key := uint64(a)<<32 + uint64(b) + 1
	s := m.slot(key)
	if s.key == 0 {
		m.used++
	}
	*s = pairSlot{key, value}
}

// Len returns the number of keys.
func (m *PairMap) Len() int { return m.used }

// All calls yield with every key and value, in no particular order.
func (m *PairMap) All(yield func(key, value Pair) bool) {
	for _, s := range m.slots {
		if k := s.key - 1; s.key != 0 && !yield(Pair{uint32(k >> 32), uint32(k)}, s.value) {
			return
		}
	}
}

// Bytes returns the memory in use.
func (m *PairMap) Bytes() int64 { return 16 * int64(len(m.slots)) }
