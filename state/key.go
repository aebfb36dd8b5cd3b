package state

import "unsafe"

// A Key is a vector of numbers packed by a [Layout], or several end to end. It
// has at least [MinWords] words.
type Key = []uint32

// MinWords is the length of the shortest key. A key is copied and compared in
// chunks of that length, the last of which may overlap the one before. For a few
// words that is much faster than a call.
const MinWords = 2

type chunk = [4 * MinWords]byte

func chunkAt(key Key, word int) *chunk {
	return (*chunk)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(key)), 4*word))
}

// CopyKey copies a key to a separate one of the same length.
func CopyKey(to, from Key) {
	last := len(from) - MinWords
	for w := 0; w < last; w += MinWords {
		*chunkAt(to, w) = *chunkAt(from, w)
	}
	*chunkAt(to, last) = *chunkAt(from, last)
}

func equalKeys(a, b Key) bool {
	last := len(a) - MinWords
	for w := 0; w < last; w += MinWords {
		if *chunkAt(a, w) != *chunkAt(b, w) {
			return false
		}
	}
	return *chunkAt(a, last) == *chunkAt(b, last)
}

// keyAt returns one of some keys that lie end to end.
func keyAt(keys Key, i, words int) Key { return keys[i*words : (i+1)*words] }

func bytesOf(key Key) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(key))), 4*len(key))
}

func stringBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// frozen returns b as a string. Nothing may write to b afterwards.
func frozen(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
