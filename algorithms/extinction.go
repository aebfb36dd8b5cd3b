package algorithms

import (
	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// Extinction elects the least id that stands, on any network. Each initiator
// starts an echo wave, and a node serves only the least wave that it has seen, so
// only one wave is echoed back to its initiator.
var Extinction = recount.Algorithm{
	Name:    "extinction",
	Summary: "echo waves compete on any network, and all but the least die out",
	Source:  "named in the lecture; the rules are the textbook ones",
	Assumes: "distinct ids, FIFO links",
	Cost:    "at most 2|E|(k+1) messages with k initiators",
	Needs:   topology.TwoWay,
	Params:  []recount.Parameter{late},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		return bounded(extinction(late.In(s) == "start"), 2*len(g.Edges())*(initiators(g)+1)), nil
	},
}

type extinctionState struct {
	model.Status
	wave   int        // the id whose wave it serves, or 0
	father model.Link // where that wave came from
	echoes int        // neighbours that have sent that wave
	heard  int        // neighbours that have sent the result
}

const extinctionWave kind = "wave"

func extinction(lateStart bool) model.Protocol[extinctionState, ballot] {
	type node = model.Node[extinctionState, ballot]
	join := func(n *node, wave int, father model.Link) {
		n.S.wave, n.S.father, n.S.echoes = wave, father, 0
		n.Broadcast(ballot{extinctionWave, wave}, father)
	}
	stand := func(n *node) { join(n, n.ID, model.None) }
	beaten := func(n *node) bool { return n.S.wave != 0 && n.Msg.id > n.S.wave }
	return model.Protocol[extinctionState, ballot]{
		Init:   func(model.Self) extinctionState { return extinctionState{father: model.None} },
		Status: func(s extinctionState) model.Status { return s.Status },
		Roused: ifInitiator(lateStart, stand),
		Rules: []model.Rule[node]{
			model.Wake("wake", stand),
			model.Receive("extinguish", func(n *node) bool { return n.Msg.kind == extinctionWave && beaten(n) }, nil),
			model.Receive("wave", func(n *node) bool { return n.Msg.kind == extinctionWave && !beaten(n) }, func(n *node) {
				if n.Msg.id != n.S.wave {
					join(n, n.Msg.id, n.From)
				}
				n.S.echoes++
				switch {
				case n.S.echoes != len(n.Links):
				case n.S.father == model.None:
					n.Broadcast(ballot{elected, n.ID})
				default:
					n.Send(n.S.father, n.Msg)
				}
			}),
			model.Receive("elected", func(n *node) bool { return n.Msg.kind == elected }, func(n *node) {
				if n.S.heard == 0 && n.Msg.id != n.ID {
					n.Broadcast(n.Msg)
				}
				n.S.heard++
				if n.S.heard == len(n.Links) {
					n.S.Status = decide(n.ID, n.Msg.id)
				}
			}),
		},
	}
}

// ifInitiator returns what a node does when a message wakes it: with lateStart an
// initiator stands first, and otherwise nothing happens.
func ifInitiator[S, M any](lateStart bool, stand func(*model.Node[S, M])) func(*model.Node[S, M]) {
	if !lateStart {
		return nil
	}
	return func(n *model.Node[S, M]) {
		if n.Initiator {
			stand(n)
		}
	}
}
