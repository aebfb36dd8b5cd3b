// Command shout is the recount command for an algorithm of one's own.
package main

import (
	"github.com/recount/recount"
	"github.com/recount/recount/cli"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

type state struct {
	model.Status
	best, heard int
}

type node = model.Node[state, int] // a node's state, and the type of messages

// Every node tells all the others its id. The largest leads.
func shout() model.Protocol[state, int] {
	announce := func(n *node) {
		n.S.best = n.ID
		n.Broadcast(n.ID)
	}
	return model.Protocol[state, int]{
		Status: func(s state) model.Status { return s.Status },
		Roused: announce,
		Rules: []model.Rule[node]{
			model.Wake("wake", announce),
			model.Receive("hear", nil, func(n *node) {
				n.S.best = max(n.S.best, n.Msg)
				if n.S.heard++; n.S.heard == len(n.Links) {
					n.S.Status = model.Status{Leads: n.S.best == n.ID, Lost: n.S.best != n.ID, Leader: n.S.best}
				}
			}),
		},
	}
}

func main() {
	cli.Main(recount.Algorithm{
		Name: "shout",
		Build: func(topology.Graph, recount.Settings) (recount.Spec, error) {
			return recount.Spec{System: shout()}, nil
		},
	})
}
