package algorithms

import (
	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// ChangRoberts elects the largest id on a one-way ring. Each id travels until it
// meets a larger one, so only the largest comes home.
var ChangRoberts = recount.Algorithm{
	Name:     "chang-roberts",
	Summary:  "ids travel round a one-way ring until they meet a larger one",
	Source:   "the survey, section 2.2, figure 2.3",
	Assumes:  "distinct ids, FIFO links",
	Cost:     "at most n(n+1)/2 + n messages, and 3n-1 with one initiator",
	Needs:    topology.OneWayRing,
	Variants: []recount.Version{{Name: printed, Doc: "a node that forwards an id does not count as a candidate; harmless"}},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		bound := g.N()*(g.N()+1)/2 + g.N()
		if initiators(g) == 1 {
			bound = 3*g.N() - 1
		}
		return bounded(changRoberts(s.Variant == printed), bound), nil
	},
}

type crState struct {
	model.Status
	candidate bool
}

func changRoberts(asPrinted bool) model.Protocol[crState, ballot] {
	type node = model.Node[crState, ballot]
	stand := func(n *node) {
		n.S.candidate = true
		n.Send(model.Next, ballot{elect, n.ID})
	}
	return model.Protocol[crState, ballot]{
		Status: func(s crState) model.Status { return s.Status },
		Rules: []model.Rule[node]{
			model.Wake("wake", stand),
			model.Receive("elect", func(n *node) bool { return n.Msg.kind == elect }, func(n *node) {
				switch {
				case n.Msg.id > n.ID:
					n.S.candidate = n.S.candidate || !asPrinted
					n.Send(model.Next, n.Msg)
				case n.Msg.id == n.ID:
					n.S = crState{Status: decide(n.ID, n.ID)}
					n.Send(model.Next, ballot{elected, n.ID})
				case !n.S.candidate:
					stand(n)
				}
			}),
			model.Receive("elected", func(n *node) bool { return n.Msg.kind == elected }, func(n *node) {
				if n.Msg.id != n.ID {
					n.S = crState{Status: decide(n.ID, n.Msg.id)}
					n.Send(model.Next, n.Msg)
				}
				n.Halt()
			}),
		},
	}
}
