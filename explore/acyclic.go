package explore

import "sync/atomic"

// deepestPath is the longest path that [Graph.plainlyAcyclic] follows. A cycle soon exceeds it.
const deepestPath = 1 << 14

// plainlyAcyclic reports, if it can tell quickly, that there is no cycle among the states
// that pass a test, or among all if that is nil. It is a depth-first search of a dense
// graph on all cores, which share only what they have finished.
func (g *Graph) plainlyAcyclic(inside func(uint32) bool) (bool, error) {
	if g.dense == nil || g.workers[0].together {
		return false, nil
	}
	done := make([]atomic.Uint32, g.States()/32+1)
	isDone := func(s uint32) bool { return done[s/32].Load()>>(s%32)&1 != 0 }
	var gaveUp atomic.Bool
	var finish func(w *worker, s uint32, depth int) bool
	finish = func(w *worker, s uint32, depth int) bool {
		if depth > deepestPath || depth%64 == 63 && g.ctx.Err() != nil {
			return false
		}
		if inside == nil || inside(s) {
			first := len(w.ready)
			w.ready = w.denseTargets(w.ready, s)
			for i, end := first, len(w.ready); i < end; i++ {
				if to := w.ready[i]; !isDone(to) && !finish(w, to, depth+1) {
					return false
				}
			}
			w.ready = w.ready[:first]
		}
		done[s/32].Or(1 << (s % 32))
		return true
	}
	err := g.everyState(func(w *worker, s uint32) {
		if !isDone(s) && !gaveUp.Load() && !finish(w, s, 0) {
			w.ready = w.ready[:0]
			gaveUp.Store(true)
		}
	})
	return err == nil && !gaveUp.Load(), err
}
