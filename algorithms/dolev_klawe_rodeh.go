package algorithms

import (
	"math"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// DolevKlaweRodeh elects the least id that stands, on a one-way ring. In each round
// an active node learns the ids of the two active nodes before it. It takes over
// the nearer id if that is the least of the three, and otherwise becomes a relay,
// so at most half stay active.
var DolevKlaweRodeh = recount.Algorithm{
	Name:    "dolev-klawe-rodeh",
	Summary: "on a one-way ring, only ids less than both their neighbours survive a round",
	Source:  "named in the lecture, with Peterson; the rules are the textbook ones",
	Assumes: "distinct ids, FIFO links",
	Cost:    "at most 2n(floor(log k) + 1) messages with k initiators",
	Needs:   topology.OneWayRing,
	Params:  []recount.Parameter{late},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		rounds := int(math.Log2(float64(initiators(g)))) + 1
		return bounded(dolevKlaweRodeh(late.In(s) == "start"), 2*g.N()*rounds), nil
	},
}

type dkrState struct {
	model.Status
	current   int  // the id that it stands for, or 0 at a relay
	previous  int  // that of the active node before it, during a round
	announced bool // it was the first to know the result
}

const (
	dkrOne kind = "one" // from the active node before
	dkrTwo kind = "two" // from the one before that
)

func dolevKlaweRodeh(lateStart bool) model.Protocol[dkrState, ballot] {
	type node = model.Node[dkrState, ballot]
	standFor := func(n *node, id int) {
		n.S.current, n.S.previous = id, 0
		n.Send(model.Next, ballot{dkrOne, id})
	}
	stand := func(n *node) { standFor(n, n.ID) }
	active := func(n *node) bool { return n.S.current != 0 }
	return model.Protocol[dkrState, ballot]{
		Status: func(s dkrState) model.Status { return s.Status },
		Roused: ifInitiator(lateStart, stand),
		Rules: []model.Rule[node]{
			model.Wake("wake", stand),
			model.Receive("relay", func(n *node) bool { return n.Msg.kind != elected && !active(n) }, func(n *node) {
				n.Send(model.Next, n.Msg)
			}),
			model.Receive("one", func(n *node) bool { return n.Msg.kind == dkrOne && active(n) }, func(n *node) {
				if n.Msg.id == n.S.current {
					n.S.announced = true
					n.Send(model.Next, ballot{elected, n.Msg.id})
				} else {
					n.S.previous = n.Msg.id
					n.Send(model.Next, ballot{dkrTwo, n.Msg.id})
				}
			}),
			model.Receive("two", func(n *node) bool { return n.Msg.kind == dkrTwo && active(n) }, func(n *node) {
				if n.S.previous != 0 && n.S.previous < min(n.S.current, n.Msg.id) {
					standFor(n, n.S.previous)
				} else {
					n.S.current, n.S.previous = 0, 0
				}
			}),
			model.Receive("elected", func(n *node) bool { return n.Msg.kind == elected }, func(n *node) {
				if !n.S.announced {
					n.Send(model.Next, n.Msg)
				}
				n.S.Status = decide(n.ID, n.Msg.id)
				n.Halt()
			}),
		},
	}
}
