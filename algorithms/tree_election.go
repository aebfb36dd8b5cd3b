package algorithms

import (
	"slices"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// TreeElection elects the least id of a tree, initiator or not. Once all are awake,
// the least id so far flows inwards from the leaves. The two flows that cross on
// one edge have seen every id, and the result flows back out.
var TreeElection = recount.Algorithm{
	Name:    "tree-election",
	Summary: "the least id flows in from the leaves of a tree, and back out",
	Source:  "named in the lecture; the rules are the textbook ones",
	Assumes: "distinct ids",
	Cost:    "exactly 4n-4 messages",
	Needs:   topology.Tree,
	Build: func(g topology.Graph, _ recount.Settings) (recount.Spec, error) {
		return bounded(treeElection(), 4*g.N()-4), nil
	},
}

type treeState struct {
	model.Status
	wakeups int          // neighbours known to be awake
	least   int          // the least id seen
	silent  []model.Link // neighbours that have not sent theirs
}

const (
	treeWakeup kind = "wakeup"
	treeLeast  kind = "least"
)

type treeMessage ballot

func (m treeMessage) String() string {
	if m.kind == treeWakeup {
		return string(m.kind)
	}
	return ballot(m).String()
}

func treeElection() model.Protocol[treeState, treeMessage] {
	type node = model.Node[treeState, treeMessage]
	wake := func(n *node) { n.Broadcast(treeMessage{kind: treeWakeup}) }
	allAwake := func(n *node) bool { return n.S.wakeups == len(n.Links) }
	sendInwards := func(n *node) {
		if allAwake(n) && len(n.S.silent) == 1 {
			n.Send(n.S.silent[0], treeMessage{treeLeast, n.S.least})
		}
	}
	return model.Protocol[treeState, treeMessage]{
		Init:   func(self model.Self) treeState { return treeState{least: self.ID, silent: slices.Clone(self.Links)} },
		Status: func(s treeState) model.Status { return s.Status },
		Roused: wake,
		Rules: []model.Rule[node]{
			model.Wake("wake", wake),
			model.Receive("wakeup", func(n *node) bool { return n.Msg.kind == treeWakeup }, func(n *node) {
				n.S.wakeups++
				sendInwards(n)
			}),
			model.Receive("least", func(n *node) bool { return n.Msg.kind == treeLeast && allAwake(n) }, func(n *node) {
				n.S.least = min(n.S.least, n.Msg.id)
				n.S.silent = slices.DeleteFunc(n.S.silent, func(l model.Link) bool { return l == n.From })
				sendInwards(n)
				if len(n.S.silent) == 0 {
					n.S.Status = decide(n.ID, n.S.least)
					n.Broadcast(treeMessage{treeLeast, n.S.least}, n.From)
					n.Halt()
				}
			}),
		},
	}
}
