package algorithms

import (
	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// LeLann elects the largest id on a one-way ring. Every id goes all the way
// round. A node sends its own before it forwards any other, and links keep their
// order, so a node whose id comes home has seen them all. Nothing is announced.
var LeLann = recount.Algorithm{
	Name:     "lelann",
	Summary:  "every id travels round a one-way ring, and each node picks the largest",
	Source:   "the survey, section 2.1, figure 2.1",
	Assumes:  "distinct ids, FIFO links",
	Cost:     "n² messages",
	Needs:    topology.OneWayRing,
	Variants: []recount.Version{{Name: printed, Doc: "a node that a message wakes does not send its own id, so it never learns the result"}},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		p := leLann()
		if s.Variant == printed {
			p.Roused = nil
		}
		return bounded(p, g.N()*g.N()), nil
	},
}

type leLannState struct {
	model.Status
	largest int // of the ids seen so far
}

func leLann() model.Protocol[leLannState, ballot] {
	type node = model.Node[leLannState, ballot]
	start := func(n *node) {
		n.S.largest = n.ID
		n.Send(model.Next, ballot{elect, n.ID})
	}
	return model.Protocol[leLannState, ballot]{
		Status: func(s leLannState) model.Status { return s.Status },
		Roused: start,
		Rules: []model.Rule[node]{
			model.Wake("wake", start),
			model.Receive("forward", func(n *node) bool { return n.Msg.id != n.ID }, func(n *node) {
				n.S.largest = max(n.S.largest, n.Msg.id)
				n.Send(model.Next, n.Msg)
			}),
			model.Receive("decide", func(n *node) bool { return n.Msg.id == n.ID }, func(n *node) {
				n.S.Status = decide(n.ID, n.S.largest)
				n.Halt()
			}),
		},
	}
}
