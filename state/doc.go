// Package state stores what a search has seen, exactly and in little memory.
//
//   - [Codec] turns any plain Go value into canonical bytes, and back into a copy.
//   - [Format] prints such a value for people.
//   - [Interner] numbers byte strings, [PairMap] remembers answers about pairs of
//     numbers, and [Sequences] numbers lists of numbers.
//   - [Layout] packs a vector of numbers into a key of any width.
//   - [Set] is the visited set: it numbers keys, from many goroutines at once.
//
// Hashes, which are go-farm's, only say where to look. Whatever is found there
// is compared in full.
package state
