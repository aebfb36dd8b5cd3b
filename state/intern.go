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
	t.slots = zeros[uint64](max(16, 2*len(old)))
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
