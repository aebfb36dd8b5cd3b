package algorithms

import "github.com/recount/recount/model"

// sendAlong sends m along the dimensions of a hypercube from first to end-1. If
// each receiver passes it along those below the one that it came by, or each along
// those above, it reaches every node of that subcube once.
func sendAlong[S, M any](n *model.Node[S, M], first, end model.Link, m M) {
	for l := first; l < end; l++ {
		n.Send(l, m)
	}
}
