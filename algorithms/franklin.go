package algorithms

import (
	"math"
	"slices"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// Franklin elects the largest initiator on a two-way ring, which need not be
// oriented. In each round an active node compares its id with those of the nearest
// active nodes on both sides, and stays active only if its own is the largest, so
// at most half do. The last one gets its own id back.
var Franklin = recount.Algorithm{
	Name:    "franklin",
	Summary: "on a two-way ring, only ids larger than both their neighbours survive a round",
	Source:  "textbooks, after Franklin (1982)",
	Assumes: "distinct ids, FIFO links",
	Cost:    "at most 2n(floor(log k) + 1) + n messages with k initiators",
	Needs:   topology.TwoWayRing,
	Build: func(g topology.Graph, _ recount.Settings) (recount.Spec, error) {
		rounds := int(math.Log2(float64(initiators(g)))) + 1
		return bounded(franklin(), 2*g.N()*rounds+g.N()), nil
	},
}

type franklinState struct {
	model.Status
	active bool
	heard  [2]int // this round's id from each side, or 0
}

func franklin() model.Protocol[franklinState, ballot] {
	type node = model.Node[franklinState, ballot]
	stand := func(n *node) {
		n.S.active = true
		n.Broadcast(ballot{elect, n.ID})
	}
	side := func(n *node) int { return slices.Index(n.Links, n.From) }
	passOn := func(n *node) { n.Broadcast(n.Msg, n.From) }
	return model.Protocol[franklinState, ballot]{
		Status: func(s franklinState) model.Status { return s.Status },
		Roused: ifInitiator(true, stand),
		Rules: []model.Rule[node]{
			model.Wake("wake", stand),
			model.Receive("relay", func(n *node) bool { return n.Msg.kind == elect && !n.S.active }, passOn),
			// A second id from the same side belongs to the next round, and waits.
			model.Receive("compare", func(n *node) bool { return n.Msg.kind == elect && n.S.active && n.S.heard[side(n)] == 0 }, func(n *node) {
				n.S.heard[side(n)] = n.Msg.id
				if min(n.S.heard[0], n.S.heard[1]) == 0 {
					return
				}
				rival := max(n.S.heard[0], n.S.heard[1])
				n.S.active, n.S.heard = false, [2]int{}
				if rival < n.ID {
					stand(n)
				} else if rival == n.ID {
					n.S.Status = decide(n.ID, n.ID)
					n.Send(n.Links[0], ballot{elected, n.ID})
				}
			}),
			model.Receive("elected", func(n *node) bool { return n.Msg.kind == elected }, func(n *node) {
				if !n.S.Leads {
					n.S.Status = decide(n.ID, n.Msg.id)
					passOn(n)
				}
				n.Halt()
			}),
		},
	}
}
