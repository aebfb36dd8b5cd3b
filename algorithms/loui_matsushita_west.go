package algorithms

import (
	"fmt"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// LouiMatsushitaWest elects the largest id in a complete graph with a sense of
// direction, in O(n) messages.
//
// Each node challenges the next one round the ring that the labels define. An
// active node answers a smaller challenger with a challenge of its own, and gives
// way to a larger one. A passive node passes challenges to the node that beat it.
// A challenge carries the distance from its author, so the answer takes one hop.
// A node that is challenged by itself has no rival left.
var LouiMatsushitaWest = recount.Algorithm{
	Name:    "loui-matsushita-west",
	Summary: "duels in a complete graph, with a sense of direction to skip beaten nodes",
	Source:  "the survey, section 3.1.1, figure 3.2",
	Assumes: "distinct ids, FIFO links, n is known, link e leads e places round the ring",
	Cost:    "fewer than 3.62n messages as printed in the survey, which leaves out the n-1 that announce the leader",
	Needs:   topology.OrientedClique,
	Variants: []recount.Version{
		{Name: printed, Doc: "a passive node stamps what it relays with its own next phase, so the receiver waits for ever"},
		{Name: lmwNoPhases, Doc: "challenges are taken as they come; still correct, but the cost depends on the schedule"},
	},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		return bounded(louiMatsushitaWest(s.Variant), (362*g.N()-1)/100), nil
	},
}

const lmwNoPhases = "no-phases"

type lmwState struct {
	model.Status
	passive  bool
	phase    int
	opponent model.Link // to the last challenger that it met while active
}

type lmwMessage struct {
	kind     kind
	id       int
	distance int // from its author to the receiver
	phase    int
}

func (m lmwMessage) String() string {
	if m.kind == elected {
		return ballot{elected, m.id}.String()
	}
	return fmt.Sprintf("elect(%d, distance %d, phase %d)", m.id, m.distance, m.phase)
}

func louiMatsushitaWest(variant string) model.Protocol[lmwState, lmwMessage] {
	type node = model.Node[lmwState, lmwMessage]
	challenge := func(n *node) { n.Send(n.S.opponent, lmwMessage{elect, n.ID, int(n.S.opponent), n.S.phase}) }
	start := func(n *node) {
		n.S = lmwState{phase: 1, opponent: 1}
		challenge(n)
	}
	return model.Protocol[lmwState, lmwMessage]{
		Status:     func(s lmwState) model.Status { return s.Status },
		Roused:     start,
		Unaccepted: model.Defer,
		Rules: []model.Rule[node]{
			model.Wake("wake", start),
			model.Receive("duel", func(n *node) bool { return n.Msg.kind == elect && !n.S.passive && n.Msg.phase == n.S.phase }, func(n *node) {
				if n.Msg.id == n.ID {
					n.S.Status = decide(n.ID, n.ID)
					n.Broadcast(lmwMessage{kind: elected, id: n.ID})
					n.Halt()
					return
				}
				n.S.opponent = model.Link(n.N - n.Msg.distance)
				if variant != lmwNoPhases {
					n.S.phase++
				}
				if n.S.passive = n.Msg.id > n.ID; !n.S.passive {
					challenge(n)
				}
			}),
			model.Receive("relay", func(n *node) bool { return n.Msg.kind == elect && n.S.passive }, func(n *node) {
				n.Msg.distance = (n.Msg.distance + int(n.S.opponent)) % n.N
				if variant == printed {
					n.S.phase++
					n.Msg.phase = n.S.phase
				}
				n.Send(n.S.opponent, n.Msg)
			}),
			model.Receive("elected", func(n *node) bool { return n.Msg.kind == elected && n.S.passive }, func(n *node) {
				n.S = lmwState{Status: decide(n.ID, n.Msg.id), passive: true}
				n.Halt()
			}),
		},
	}
}
