package state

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
		m.slots, m.shift = zeros[pairSlot](2*n), m.shift-1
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

// Bytes returns the memory in use.
func (m *PairMap) Bytes() int64 { return 16 * int64(len(m.slots)) }
