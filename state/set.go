package state

import (
	"errors"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/dgryski/go-farm"
)

// A Set numbers keys of a fixed number of words, densely from 0, and keeps each
// key once. It must be freed.
//
// The keys lie in one array in the order of their numbers. A table with linear
// probing maps a hash to a number; a slot's spare bits hold more of the hash, so
// that a probe seldom has to look at a wrong key.
//
// Work comes in rounds. In a round each goroutine adds through its own
// [Inserter], which takes numbers a block at a time, writes a key, and then
// publishes it with a compare-and-swap. Between rounds one goroutine calls
// [Set.Settle], and may then grow or repack the set.
type Set struct {
	words int
	hash  func([]byte) uint64 // nil for go-farm
	keys  Array[uint64]
	slots Array[uint32] // low bits: a number plus one; high bits: of the hash
	room  uint32        // how many keys fit before the set must grow
	size  uint32        // how many there were at the last Settle
	_     [64]byte
	taken atomic.Uint32 // numbers handed out, used or not
	_     [64]byte
}

// ErrFull is returned when a set cannot hold any more keys.
var ErrFull = errors.New("more than 1.6 billion states do not fit in the visited set")

const (
	firstSlots = 256
	mostSlots  = min(1<<31, math.MaxInt/8)
	block      = 64
)

// A Spread calls work on disjoint ranges that cover 0..n, perhaps concurrently.
type Spread func(n int, work func(from, to int))

// NewSet returns an empty set. hash is nil, except to test another than go-farm.
func NewSet(words int, hash func([]byte) uint64) *Set {
	s := &Set{words: words, hash: hash}
	_ = s.resize(firstSlots) // a failure leaves no room, and so recurs in Grow
	return s
}

// Free releases the set's memory.
func (s *Set) Free() {
	s.keys.Free()
	s.slots.Free()
}

// Len returns the number of keys at the last [Set.Settle].
func (s *Set) Len() int { return int(s.size) }

// Key returns the key with a number. The slice is valid until the set grows.
func (s *Set) Key(i uint32) []uint64 {
	at := int(i) * s.words
	return s.keys.Items[at : at+s.words : at+s.words]
}

// Bytes returns the memory in use.
func (s *Set) Bytes() int64 { return 8*int64(s.size)*int64(s.words) + s.TableBytes() }

// TableBytes returns the part of [Set.Bytes] that doubles when the set grows.
func (s *Set) TableBytes() int64 { return 4 * int64(len(s.slots.Items)) }

func (s *Set) resize(slots int) error {
	room := slots / 4 * 3
	if err := s.keys.Grow(room * s.words); err != nil {
		return err
	}
	var table Array[uint32]
	if err := table.Grow(slots); err != nil {
		return err
	}
	s.slots.Free()
	s.slots, s.room = table, uint32(room)
	return nil
}

// Grow makes room for more keys.
func (s *Set) Grow(spread Spread) error {
	slots := len(s.slots.Items)
	if slots >= mostSlots {
		return ErrFull
	}
	if slots < 1<<18 && s.words <= 8 {
		slots *= 2
	}
	if err := s.resize(max(2*slots, firstSlots)); err != nil {
		return err
	}
	s.index(spread)
	return nil
}

// Repack rewrites every key from one layout to another that is no narrower.
func (s *Set) Repack(from, to *Layout, spread Spread) error {
	if err := s.keys.Grow(int(s.room) * to.Words); err != nil {
		return err
	}
	if keys := s.keys.Items; to.Words > from.Words {
		for i := int(s.size) - 1; i > 0; i-- {
			copy(keys[i*to.Words:], keys[i*from.Words:(i+1)*from.Words])
		}
	}
	s.words = to.Words
	spread(int(s.size), func(first, end int) {
		values := make([]uint32, len(to.Fields))
		for i := first; i < end; i++ {
			key := s.Key(uint32(i))
			from.Unpack(key, values)
			to.Pack(values, key)
		}
	})
	clear(s.slots.Items)
	s.index(spread)
	return nil
}

// index fills an empty table from the keys.
func (s *Set) index(spread Spread) {
	slots := s.slots.Items
	mask := uint32(len(slots) - 1)
	spread(int(s.size), func(first, end int) {
		var p Prober
		for ; first < end; first += 256 {
			p.prepare(s, s.keys.Items[first*s.words:min(first+256, end)*s.words])
			for k, h := range p.hashes {
				slot := uint32(h>>32)&^mask | uint32(first+k+1)
				for i := uint32(h) & mask; ; i = (i + 1) & mask {
					if atomic.LoadUint32(&slots[i]) == 0 && atomic.CompareAndSwapUint32(&slots[i], 0, slot) {
						break
					}
				}
			}
		}
	})
}

// A Prober looks keys up in batches. Each goroutine needs its own.
type Prober struct {
	hashes  []uint64
	touched uint32
}

// prepare hashes the keys and reads their slots. The reads do not depend on each
// other, so the processor overlaps their cache misses.
func (p *Prober) prepare(s *Set, keys []uint64) {
	raw, size := bytesOf(keys), 8*s.words
	hashes := slices.Grow(p.hashes[:0], len(keys)/s.words)[:len(keys)/s.words]
	hash := s.hash
	if hash == nil {
		hash = farm.Hash64
	}
	for i := range hashes {
		hashes[i] = hash(raw[i*size : (i+1)*size])
	}
	slots, touched := s.slots.Items, uint32(0)
	for _, h := range hashes {
		touched += atomic.LoadUint32(&slots[h&uint64(len(slots)-1)])
	}
	p.hashes, p.touched = hashes, touched
}

// probe looks for a key from slot i on. It returns the slot that holds the key,
// or else the first free one, and that slot's content.
func (s *Set) probe(key []uint64, tag, i uint32) (at, slot uint32) {
	slots, keys := s.slots.Items, s.keys.Items
	mask := uint32(len(slots) - 1)
next:
	for ; ; i++ {
		i &= mask
		slot := atomic.LoadUint32(&slots[i])
		if slot == 0 {
			return i, 0
		}
		if (slot^tag)&^mask != 0 {
			continue
		}
		stored := keys[int(slot&mask-1)*len(key):][:len(key)]
		for w, word := range key {
			if stored[w] != word {
				continue next
			}
		}
		return i, slot
	}
}

// Absent is the number of a key that is not in the set.
const Absent = math.MaxUint32

// Find appends to numbers the number of each of the keys, which lie end to end.
func (p *Prober) Find(s *Set, keys []uint64, numbers []uint32) []uint32 {
	p.prepare(s, keys)
	mask := uint32(len(s.slots.Items) - 1)
	for k, h := range p.hashes {
		_, slot := s.probe(keys[k*s.words:(k+1)*s.words], uint32(h>>32), uint32(h))
		numbers = append(numbers, slot&mask-1)
	}
	return numbers
}

// An Inserter adds keys to a set. Each goroutine needs its own.
type Inserter struct {
	Prober
	next, end uint32 // the unused part of its block of numbers
}

// Add adds the keys, which lie end to end. It returns the least number that one
// of them had already, or [Absent]. If ok is false the set ran out of room, and
// the call must be repeated after it has grown.
func (in *Inserter) Add(s *Set, keys []uint64) (oldest uint32, ok bool) {
	in.prepare(s, keys)
	mask, words := uint32(len(s.slots.Items)-1), s.words
	oldest = Absent
	for k, h := range in.hashes {
		key, tag := keys[k*words:(k+1)*words], uint32(h>>32)&^mask
		for at := uint32(h); ; {
			var slot uint32
			if at, slot = s.probe(key, tag, at); slot != 0 {
				oldest = min(oldest, slot&mask-1)
				break
			}
			if in.next == in.end && !in.takeBlock(s) {
				return oldest, false
			}
			for w, stored := 0, s.Key(in.next); w < len(key); w++ {
				stored[w] = key[w]
			}
			if atomic.CompareAndSwapUint32(&s.slots.Items[at], 0, tag|(in.next+1)) {
				in.next++
				break
			}
		}
	}
	return oldest, true
}

func (in *Inserter) takeBlock(s *Set) bool {
	for {
		start := s.taken.Load()
		end := min(start+block<<(bits.Len32(start)/6), s.room)
		if start == end {
			return false
		}
		if s.taken.CompareAndSwap(start, end) {
			in.next, in.end = start, end
			return true
		}
	}
}

// Settle ends a round. It closes the gaps that the inserters left in their
// blocks by renumbering the last keys, which are always keys of this round.
func (s *Set) Settle(inserters ...*Inserter) {
	top := s.taken.Load()
	for {
		var lowest, highest *Inserter
		for _, in := range inserters {
			if in.next == in.end {
				continue
			}
			if lowest == nil || in.next < lowest.next {
				lowest = in
			}
			if in.end == top {
				highest = in
			}
		}
		switch {
		case lowest == nil:
			s.taken.Store(top)
			s.size = top
			return
		case highest != nil:
			top, highest.end = highest.next, highest.next
		default:
			top--
			lowest.renumber(s, top)
		}
	}
}

// renumber gives a key the inserter's next unused number.
func (in *Inserter) renumber(s *Set, from uint32) {
	key, mask := s.Key(from), uint32(len(s.slots.Items)-1)
	in.prepare(s, key)
	at, slot := s.probe(key, uint32(in.hashes[0]>>32), uint32(in.hashes[0]))
	copy(s.Key(in.next), key)
	in.next++
	s.slots.Items[at] = slot&^mask | in.next
}
