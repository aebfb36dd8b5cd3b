package main

import (
	"os"
	"syscall"
)

func peakBytes(p *os.ProcessState) float64 {
	return 1024 * float64(p.SysUsage().(*syscall.Rusage).Maxrss)
}
