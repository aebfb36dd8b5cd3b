//go:build !linux

package state

import "errors"

// Off Linux every array lives on the Go heap.
const canMap = false

func remap([]byte, int, bool) ([]byte, error) { return nil, errors.ErrUnsupported }

func preferHugePages([]byte) {}

func unmap([]byte) {}

// MachineMemory returns the bytes of memory that a small laptop has.
func MachineMemory() int64 { return 8 << 30 }
