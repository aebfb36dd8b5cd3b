package algorithms

import (
	"math"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// Peterson elects the largest id on a one-way ring in O(n log n) messages.
//
// Each competing node stands for a temporary id, tid. In a phase it hears from the
// two competitors before it, ntid and nntid, and goes on, standing for ntid, only
// if that is the largest of the three. So the largest id survives every phase, and
// of two neighbouring competitors at most one does. The others just relay. An id
// that reaches its owner has passed every node and met none larger.
var Peterson = recount.Algorithm{
	Name:    "peterson",
	Summary: "each phase halves the competitors on a one-way ring, by comparing three ids",
	Source:  "the survey, section 2.3, figure 2.5",
	Assumes: "distinct ids, FIFO links",
	Cost:    "at most 2n⌊log n⌋ + n messages as printed in the survey, which leaves out the winning id's last trip",
	Needs:   topology.OneWayRing,
	Variants: []recount.Version{
		{Name: printed, Doc: "a node that announces itself carries on as before, and may announce again"},
		{Name: petersonProse, Doc: "the second message of a phase is ntid, not max(tid, ntid), so two nodes may lead"},
	},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		phases := int(math.Log2(float64(g.N())))
		return bounded(peterson(s.Variant), 2*g.N()*phases+g.N()), nil
	},
}

const petersonProse = "prose"

// A petersonMode says what a node does with the next id that it receives.
type petersonMode string

const (
	petersonFirst  petersonMode = "first"  // takes it for ntid
	petersonSecond petersonMode = "second" // takes it for nntid
	petersonRelay  petersonMode = "relay"  // passes it on
	petersonLeader petersonMode = "leader" // drops it
)

type petersonState struct {
	model.Status
	mode      petersonMode
	tid, ntid int
}

func peterson(variant string) model.Protocol[petersonState, ballot] {
	type node = model.Node[petersonState, ballot]
	compete := func(n *node, tid int) {
		n.S = petersonState{mode: petersonFirst, tid: tid}
		n.Send(model.Next, ballot{elect, tid})
	}
	start := func(n *node) { compete(n, n.ID) }

	first := func(n *node) {
		n.S.mode, n.S.ntid = petersonSecond, n.Msg.id
		if variant == petersonProse {
			n.Send(model.Next, ballot{elect, n.S.ntid})
		} else {
			n.Send(model.Next, ballot{elect, max(n.S.tid, n.S.ntid)})
		}
	}
	second := func(n *node) {
		if nntid := n.Msg.id; n.S.ntid >= max(n.S.tid, nntid) {
			compete(n, n.S.ntid)
		} else {
			n.S = petersonState{mode: petersonRelay}
		}
	}
	announce := func(n *node) {
		n.Send(model.Next, ballot{elected, n.ID})
		switch {
		case variant != printed:
			n.S = petersonState{Status: decide(n.ID, n.ID), mode: petersonLeader}
		case n.S.mode == petersonFirst:
			first(n)
		case n.S.mode == petersonSecond:
			second(n)
		}
	}

	otherID := func(mode petersonMode) func(*node) bool {
		return func(n *node) bool { return n.Msg.kind == elect && n.Msg.id != n.ID && n.S.mode == mode }
	}
	return model.Protocol[petersonState, ballot]{
		Status: func(s petersonState) model.Status { return s.Status },
		Roused: start,
		Rules: []model.Rule[node]{
			model.Wake("wake", start),
			model.Receive("first", otherID(petersonFirst), first),
			model.Receive("second", otherID(petersonSecond), second),
			model.Receive("relay", otherID(petersonRelay), func(n *node) { n.Send(model.Next, n.Msg) }),
			model.Receive("announce", func(n *node) bool { return n.Msg == ballot{elect, n.ID} && !n.S.Leads }, announce),
			model.Receive("drop", func(n *node) bool { return n.Msg.kind == elect && n.S.Leads }, nil),
			model.Receive("elected", func(n *node) bool { return n.Msg.kind == elected }, func(n *node) {
				if n.Msg.id != n.ID {
					n.Send(model.Next, n.Msg)
				}
				n.S = petersonState{Status: decide(n.ID, n.Msg.id), mode: n.S.mode}
				n.Halt()
			}),
		},
	}
}
