package model_test

import (
	"context"
	"fmt"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// Every node tells all others its id, and leads if it hears no larger one.
func ExampleProtocol() {
	type state struct{ own, best, heard, peers int }
	type node = model.Node[state, int]
	announce := func(n *node) { n.Broadcast(n.ID) }
	shout := model.Protocol[state, int]{
		Init:   func(self model.Self) state { return state{own: self.ID, best: self.ID, peers: self.N - 1} },
		Roused: announce,
		Rules: []model.Rule[node]{
			model.Wake("wake", announce),
			model.Receive("hear", nil, func(n *node) { n.S.best, n.S.heard = max(n.S.best, n.Msg), n.S.heard+1 }),
		},
		Status: func(s state) model.Status {
			if s.heard < s.peers {
				return model.Status{}
			}
			return model.Status{Leads: s.best == s.own, Lost: s.best != s.own, Leader: s.best}
		},
	}
	result, err := recount.Check(context.Background(), shout, topology.Complete(3))
	fmt.Println(result.Verdict, result.Winners, err)
	// Output: holds [3] <nil>
}
