package state

import (
	"cmp"
	"math/bits"
	"slices"
)

// A Field is the place of one number within a key.
type Field struct {
	Max   uint32 // the largest number that fits; all ones
	Word  uint16
	Shift uint8
}

// Get returns the field's number in a key.
func (f Field) Get(key []uint64) uint32 { return uint32(key[f.Word]>>(f.Shift&63)) & f.Max }

// Set changes the field's number in a key.
func (f Field) Set(key []uint64, v uint32) {
	shift := f.Shift & 63
	key[f.Word] = key[f.Word]&^(uint64(f.Max)<<shift) | uint64(v)<<shift
}

// A Layout packs a vector of numbers into a key of whole words.
type Layout struct {
	Fields []Field
	Words  int
}

// NewLayout returns a layout of at least the given number of words in which
// field i holds the numbers below counts[i]. Changing a layout rewrites every
// key, so it also hands out the spare bits, first to the fields that are closest
// to overflowing at the pace given by growth.
func NewLayout(counts, growth []int, words int) Layout {
	width, order, total := make([]int, len(counts)), make([]int, len(counts)), 0
	for i, n := range counts {
		width[i], order[i] = bits.Len(uint(max(n, 2)-1)), i
		total += width[i]
	}
	slices.SortStableFunc(order, func(a, b int) int { return width[b] - width[a] })

	// The widest field goes into the emptiest word, which spreads the spare bits too.
	fields := make([]Field, len(counts))
	var used []int
	place := func() bool {
		for _, i := range order {
			w := slices.Index(used, slices.Min(used))
			if used[w] += width[i]; used[w] > 64 {
				return false
			}
			fields[i].Word = uint16(w)
		}
		return true
	}
	// A long key gets a quarter more room, or it would be rewritten for every field.
	for words = max(words, 1, (total+63)/64+total/512*2); ; words += 1 + words/8 {
		if used = make([]int, words); place() {
			break
		}
	}

	members := make([][]int, words)
	for i, f := range fields {
		members[f.Word] = append(members[f.Word], i)
	}
	urgency := func(i int) float64 {
		if width[i] == 32 {
			return 0
		}
		return (float64(growth[i]) + float64(counts[i])/8 + 0.1) / float64(int64(1)<<width[i]-int64(counts[i])+1)
	}
	for w, own := range members {
		for spare := 64 - used[w]; spare > 0 && len(own) > 0; spare-- {
			i := slices.MaxFunc(own, func(a, b int) int { return cmp.Compare(urgency(a), urgency(b)) })
			width[i] = min(width[i]+1, 32)
		}
		shift := 0
		for _, i := range own {
			fields[i].Shift, fields[i].Max = uint8(shift), uint32(uint64(1)<<width[i]-1)
			shift += width[i]
		}
	}
	return Layout{fields, words}
}

// Unpack writes a key's numbers to values.
func (l *Layout) Unpack(key []uint64, values []uint32) {
	values = values[:len(l.Fields)]
	for i, f := range l.Fields {
		values[i] = f.Get(key)
	}
}

// Pack writes the key for the numbers in values.
func (l *Layout) Pack(values []uint32, key []uint64) {
	clear(key)
	for i, f := range l.Fields {
		key[f.Word] |= uint64(values[i]) << (f.Shift & 63)
	}
}
