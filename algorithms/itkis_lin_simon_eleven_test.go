package algorithms

import (
	"flag"
	"fmt"
	"math/bits"
	"slices"
	"testing"
)

var ilsSegments = flag.Int("ils.segments", 0, "check itkis-lin-simon on 11 nodes, from the clean starts with at most so many segments")

// An ilsRing is a configuration, as indexes into ilsDomain. Their lowest bit is the label.
type ilsRing [11]uint16

// ilsOrbits searches the runs of the central daemon without the engine. It keeps one
// configuration for all its rotations and their complements, which the rules cannot
// tell apart: they only compare labels, unless they have the fault copiesLabel.
type ilsOrbits struct {
	n      int
	faults ilsFaults
	domain []ilsState
	index  map[ilsState]uint16
	moves  map[uint64]uint16
}

func newILSOrbits(n int, faults ilsFaults) *ilsOrbits {
	o := &ilsOrbits{n, faults, ilsDomain(), map[ilsState]uint16{}, map[uint64]uint16{}}
	for i, s := range o.domain {
		o.index[s] = uint16(i)
	}
	return o
}

func (o *ilsOrbits) move(l, own, r uint16) uint16 {
	key := uint64(l)<<32 | uint64(own)<<16 | uint64(r)
	next, ok := o.moves[key]
	if !ok {
		s := o.domain[own]
		ilsNode{&s, o.domain[l], o.domain[r], o.faults}.pass()
		next = o.index[s]
		o.moves[key] = next
	}
	return next
}

// least returns the least configuration of an orbit, and the orbit's size.
func (o *ilsOrbits) least(ring ilsRing) (least ilsRing, size int) {
	first, ties := slices.Min(ring[:o.n])&^1, 0
	for shift, s := range ring[:o.n] {
		if s&^1 != first {
			continue
		}
		var image ilsRing
		copy(image[copy(image[:], ring[shift:o.n]):], ring[:shift])
		for pos := range o.n {
			image[pos] ^= s & 1
		}
		if order := slices.Compare(image[:], least[:]); ties == 0 || order < 0 {
			least, ties = image, 1
		} else if order == 0 {
			ties++
		}
	}
	return least, 2 * o.n / ties
}

func (o *ilsOrbits) oneLeader(ring ilsRing) bool {
	return len(slices.DeleteFunc(ring[:o.n], func(s uint16) bool { return !o.domain[s].lead })) == 1
}

// steps visits the successors of a configuration, and reports whether it has any.
func (o *ilsOrbits) steps(ring ilsRing, visit func(next ilsRing, size int, leadChanges bool)) (some bool) {
	for pos, s := range ring[:o.n] {
		next := ring
		if next[pos] = o.move(ring[(pos+o.n-1)%o.n], s, ring[(pos+1)%o.n]); next[pos] != s {
			least, size := o.least(next)
			visit(least, size, o.domain[s].lead != o.domain[next[pos]].lead)
			some = true
		}
	}
	return some
}

// converges reports whether every run from the clean starts with at most so many
// segments reaches a legitimate configuration, and if so how many are reachable. It
// takes those with fewer segments first, and logs each that adds to the count.
//
// A run either halts, or meets a configuration at which a depth-first search closes
// a cycle. So it is necessary and enough that all of those are legitimate.
func (o *ilsOrbits) converges(t *testing.T, segments int) (ok bool, configurations int) {
	ok = true
	seen, onPath, settled := map[ilsRing]struct{}{}, map[ilsRing]bool{}, map[ilsRing]bool{}
	var mustBeSettled, search func(ilsRing, int, bool)
	mustBeSettled = func(ring ilsRing, _ int, leadChanges bool) {
		if ok = ok && !leadChanges && o.oneLeader(ring); ok && !settled[ring] {
			settled[ring] = true
			o.steps(ring, mustBeSettled)
		}
	}
	search = func(ring ilsRing, size int, _ bool) {
		if onPath[ring] {
			mustBeSettled(ring, size, false)
		} else if _, old := seen[ring]; ok && !old {
			seen[ring], onPath[ring] = struct{}{}, true
			configurations += size
			if !o.steps(ring, search) {
				mustBeSettled(ring, size, false)
			}
			delete(onPath, ring)
		}
	}
	for _, labels := range ilsLabelings(o.n, segments) {
		var start ilsRing
		for pos, s := range ilsClean(labels) {
			start[pos] = o.index[s]
		}
		before := len(seen)
		start, size := o.least(start)
		if search(start, size, false); ok && len(seen) > before {
			t.Logf("%s converges; so far %d configurations in %d orbits", labels, configurations, len(seen))
		}
	}
	return ok, configurations
}

// ilsLabelings returns the labels of the rings with at most so many segments, fewest first.
func ilsLabelings(n, most int) (all []string) {
	for segments := range most + 1 {
		for labels := range uint(1) << n {
			if rotated := labels>>1 | labels&1<<(n-1); n-bits.OnesCount(labels^rotated) == segments {
				all = append(all, fmt.Sprintf("%0*b", n, labels))
			}
		}
	}
	return all
}

// The counts are the engine's, and so are the verdicts on the faults.
func TestItkisLinSimonsOrbitsAgreeWithTheEngine(t *testing.T) {
	for n, want := range map[int]int{3: 326, 5: 16_602, 7: 1_806_142} {
		if ok, got := newILSOrbits(n, ilsFaults{}).converges(t, n); !ok || got != want {
			t.Errorf("%d nodes: %d configurations, want %d; it converges: %t", n, got, want, ok)
		}
	}
	for faults, n := range map[ilsFaults]int{
		{}: 4, {neighboursMark: true}: 5, {neighboursTurn: true}: 5, {overwrites: true}: 7,
		{impatient: true}: 7, {measuresMoving: true}: 3, {keepsConsent: true}: 7, {blinks: true}: 3,
	} {
		if ok, _ := newILSOrbits(n, faults).converges(t, n); ok {
			t.Errorf("%d nodes converge with %+v", n, faults)
		}
	}
}

func TestItkisLinSimonOnElevenNodes(t *testing.T) {
	if *ilsSegments == 0 {
		t.Skip("pass -ils.segments=3, or 5 with more than 7 GB to spare")
	}
	if ok, _ := newILSOrbits(11, ilsFaults{}).converges(t, *ilsSegments); !ok {
		t.Error("some run never stabilizes")
	}
}
