package state

import (
	"fmt"
	"unsafe"
)

// offHeap is the size in bytes from which an array is taken from the operating
// system, where it can grow without a copy and is given back at once.
const offHeap = 1 << 17

// An Array is a slice of numbers that may be very large. The zero value is
// empty. An Array must be freed.
type Array struct {
	Items []uint32
	// Sparse says that the items at the end, which are not used yet, should take no memory.
	Sparse bool
	mapped []byte
}

// Grow extends the array with zeros to n items. Items may move.
func (a *Array) Grow(n int) error {
	if n <= len(a.Items) {
		return nil
	}
	size := 4 * n
	if size < offHeap || !canMap {
		a.Items = append(make([]uint32, 0, n), a.Items...)[:n]
		return nil
	}
	mapped, err := remap(a.mapped, size, !a.Sparse)
	if err != nil {
		return fmt.Errorf("the system refused %d MB of memory: %w", size>>20, err)
	}
	items := unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(mapped))), n)
	if a.mapped == nil {
		copy(items, a.Items)
	}
	a.Items, a.mapped = items, mapped
	return nil
}

// Free empties the array and releases its memory.
func (a *Array) Free() {
	if a.mapped != nil {
		unmap(a.mapped)
	}
	*a = Array{}
}

// Room returns s with capacity for n more elements. It doubles, where append
// would copy a large table many times over.
func Room[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(zeros[T](max(8, 2*len(s)+n))[:0], s...)
}

// zeros is make, with huge pages for a large table.
func zeros[T any](n int) []T {
	s := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(s[0]); size >= 8<<20 {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), size))
	}
	return s
}
