package algorithms

import (
	"fmt"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// HirschbergSinclair elects the largest id on a two-way ring, in O(n log n) messages.
//
// A candidate probes both ways, as far as its reach. A larger id swallows a probe,
// and the last node in reach returns it. A candidate that gets both back doubles its
// reach, so those that remain lie ever further apart, and only the largest can probe
// all the way round. Nodes need not agree on which way is left.
var HirschbergSinclair = recount.Algorithm{
	Name:    "hirschberg-sinclair",
	Summary: "candidates probe both ways round a ring, twice as far each time",
	Source:  "named in the survey, section 2.3; the rules are the textbook ones, and the announcement is ours",
	Assumes: "distinct ids",
	Cost:    "O(n log n) messages",
	Needs:   topology.TwoWayRing,
	Build: func(topology.Graph, recount.Settings) (recount.Spec, error) {
		return recount.Spec{System: hirschbergSinclair()}, nil
	},
}

type hsState struct {
	model.Status
	reach   int
	replies int // to its last two probes
}

const (
	hsProbe kind = "probe"
	hsReply kind = "reply"
)

type hsMessage struct {
	kind kind
	id   int
	hops int // that a probe has still to go
}

func (m hsMessage) String() string {
	if m.kind == hsProbe {
		return fmt.Sprintf("probe(%d, %d to go)", m.id, m.hops)
	}
	return ballot{m.kind, m.id}.String()
}

func hirschbergSinclair() model.Protocol[hsState, hsMessage] {
	type node = model.Node[hsState, hsMessage]
	probe := func(n *node, reach int) {
		n.S = hsState{reach: reach}
		n.Broadcast(hsMessage{hsProbe, n.ID, reach - 1})
	}
	start := func(n *node) { probe(n, 1) }
	passOn := func(n *node, m hsMessage) { n.Broadcast(m, n.From) }
	undecided := func(k kind) func(*node) bool {
		return func(n *node) bool { return n.Msg.kind == k && n.S.Leader == 0 }
	}
	return model.Protocol[hsState, hsMessage]{
		Status: func(s hsState) model.Status { return s.Status },
		Roused: start,
		Rules: []model.Rule[node]{
			model.Wake("wake", start),
			model.Receive("probe", undecided(hsProbe), func(n *node) {
				switch {
				case n.Msg.id < n.ID: // swallowed
				case n.Msg.id == n.ID:
					n.S = hsState{Status: decide(n.ID, n.ID)}
					passOn(n, hsMessage{kind: elected, id: n.ID})
				case n.Msg.hops > 0:
					passOn(n, hsMessage{hsProbe, n.Msg.id, n.Msg.hops - 1})
				default:
					n.Send(n.From, hsMessage{kind: hsReply, id: n.Msg.id})
				}
			}),
			model.Receive("reply", undecided(hsReply), func(n *node) {
				if n.Msg.id != n.ID {
					passOn(n, n.Msg)
				} else if n.S.replies++; n.S.replies == 2 {
					probe(n, 2*n.S.reach)
				}
			}),
			model.Receive("elected", undecided(elected), func(n *node) {
				n.S = hsState{Status: decide(n.ID, n.Msg.id)}
				passOn(n, n.Msg)
			}),
			model.Receive("drop", func(n *node) bool { return n.S.Leader != 0 }, nil),
		},
	}
}
