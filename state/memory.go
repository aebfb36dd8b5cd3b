package state

import (
	"fmt"
	"unsafe"
)

// offHeap is the size in bytes from which an array is taken from the operating
// system, where it can grow without a copy and is given back at once.
const offHeap = 1 << 20

// An Array is a slice of numbers that may be very large. The zero value is
// empty. An Array must be freed.
type Array[T int32 | uint32 | uint64] struct {
	Items  []T
	mapped []byte
}

// Grow extends the array with zeros to n items. Items may move.
func (a *Array[T]) Grow(n int) error {
	if n <= len(a.Items) {
		return nil
	}
	size := n * int(unsafe.Sizeof(T(0)))
	if size < offHeap || !canMap {
		a.Items = append(make([]T, 0, n), a.Items...)[:n]
		return nil
	}
	mapped, err := remap(a.mapped, size)
	if err != nil {
		return fmt.Errorf("the system refused %d MB of memory: %w", size>>20, err)
	}
	items := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(mapped))), n)
	if a.mapped == nil {
		copy(items, a.Items)
	}
	a.Items, a.mapped = items, mapped
	return nil
}

// Free empties the array and releases its memory.
func (a *Array[T]) Free() {
	if a.mapped != nil {
		unmap(a.mapped)
	}
	*a = Array[T]{}
}
