package algorithms

import (
	"fmt"
	"slices"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// FlocchiniMans elects the largest id in a hypercube, in O(n) messages.
//
// It is a tournament. Before step p, every subcube of the first p dimensions has
// one active node. That node sends a challenge along dimension p, into the subcube
// that it must duel with. Every passive node knows a shortest route to the node
// that beat it, so the challenge follows the defeats up to the active node there.
var FlocchiniMans = recount.Algorithm{
	Name:     "flocchini-mans",
	Summary:  "a tournament in a hypercube, where challenges follow the routes from losers to winners",
	Source:   "the survey, section 3.2.1, figure 3.10",
	Assumes:  "distinct ids, FIFO links, each labelled by its dimension",
	Cost:     "at most 7n - log²n - 3 log n - 7 messages",
	Needs:    topology.OrientedHypercube,
	Variants: []recount.Version{{Name: printed, Doc: "an early challenge is not looked at after a win, the next may leave on the wrong link, and relays halt too soon"}},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		var faults fmFaults
		if s.Variant == printed {
			faults = fmFaults{true, true, true}
		}
		d := len(g.Links(0))
		return bounded(flocchiniMans(faults), 7*g.N()-d*d-3*d-7), nil
	},
}

// fmFaults are the ways in which the printed figure differs from the working rules.
type fmFaults struct {
	putsOff   bool // an early challenge waits for a defeat, and not for its step
	wrongLink bool // a challenge leaves on the link after the one that the last came by
	halts     bool // a passive node stops relaying when it learns the leader
}

// An fmRoute is the dimensions in which two nodes differ, ascending.
type fmRoute []model.Link

// cross returns the route after one of its ends has moved along a dimension.
func (r fmRoute) cross(l model.Link) fmRoute {
	i, found := slices.BinarySearch(r, l)
	if found {
		return slices.Concat(r[:i], r[i+1:])
	}
	return slices.Concat(r[:i], fmRoute{l}, r[i:])
}

type fmState struct {
	model.Status
	passive bool
	step    int
	victor  fmRoute                   // to the node that beat it
	putOff  []model.Letter[fmMessage] // only as printed
}

type fmMessage struct {
	kind        kind
	id, step    int
	back, ahead fmRoute // from its sender to its author, and from its receiver to where it is going
}

func (m fmMessage) String() string {
	switch {
	case m.kind == elected:
		return ballot{elected, m.id}.String()
	case len(m.back)+len(m.ahead) == 0:
		return fmt.Sprintf("elect(%d, step %d)", m.id, m.step)
	}
	return fmt.Sprintf("elect(%d, step %d, back %v, ahead %v)", m.id, m.step, m.back, m.ahead)
}

func flocchiniMans(fault fmFaults) model.Protocol[fmState, fmMessage] {
	type node = model.Node[fmState, fmMessage]
	start := func(n *node) { n.Send(0, fmMessage{kind: elect, id: n.ID}) }
	relay := func(n *node, from model.Link, m fmMessage) {
		if len(m.ahead) == 0 {
			m.ahead = n.S.victor
		}
		n.Send(m.ahead[0], fmMessage{elect, m.id, m.step, m.back.cross(from), m.ahead[1:]})
	}
	lose := func(n *node) {
		putOff := n.S.putOff
		n.S = fmState{passive: true, victor: n.Msg.back.cross(n.From)}
		for _, early := range putOff {
			relay(n, early.From, early.Msg)
		}
	}
	win := func(n *node) {
		if n.S.step++; n.S.step == len(n.Links) {
			n.S.Status = decide(n.ID, n.ID)
			n.Broadcast(fmMessage{kind: elected, id: n.ID})
			n.Halt()
			return
		}
		link := model.Link(n.S.step)
		if fault.wrongLink {
			link = n.From + 1
		}
		if slices.Contains(n.Links, link) { // the wrong link may not exist
			n.Send(link, fmMessage{kind: elect, id: n.ID, step: n.S.step})
		}
	}

	challenged := func(n *node) bool { return n.Msg.kind == elect && !n.S.passive }
	rules := []model.Rule[node]{
		model.Wake("wake", start),
		model.Receive("duel", func(n *node) bool { return challenged(n) && n.Msg.step == n.S.step }, func(n *node) {
			if n.Msg.id > n.ID {
				lose(n)
			} else if n.Msg.id < n.ID {
				win(n)
			}
		}),
		model.Receive("relay", func(n *node) bool { return n.Msg.kind == elect && n.S.passive }, func(n *node) { relay(n, n.From, n.Msg) }),
		model.Receive("elected", func(n *node) bool { return n.Msg.kind == elected && n.S.passive }, func(n *node) {
			n.S.Status = decide(n.ID, n.Msg.id)
			sendAlong(n, 0, n.From, n.Msg)
			if fault.halts {
				n.Halt()
			}
		}),
	}
	if fault.putsOff {
		rules = append(rules, model.Receive("put off", func(n *node) bool { return challenged(n) && n.Msg.step > n.S.step }, func(n *node) {
			n.S.putOff = append(n.S.putOff, model.Letter[fmMessage]{From: n.From, Msg: n.Msg})
		}))
	}
	return model.Protocol[fmState, fmMessage]{
		Status:     func(s fmState) model.Status { return s.Status },
		Roused:     start,
		Unaccepted: model.Defer,
		Rules:      rules,
	}
}
