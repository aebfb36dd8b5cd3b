package algorithms

import (
	"slices"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// Tarry builds a spanning tree from a leader. One token crosses each edge once in
// each direction. A node's father is the first to send it the token, and gets it
// back only when no other link is left.
var Tarry = recount.Algorithm{
	Name:    "tarry",
	Summary: "one token walks every edge both ways, and leaves a spanning tree",
	Source:  "named in the lecture; the rules are the textbook ones",
	Assumes: "exactly one initiator",
	Cost:    "exactly 2|E| messages",
	Needs:   topology.TwoWay,
	Example: "complete:4",
	Rooted:  true,
	Params:  []recount.Parameter{traversalChoice},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		spec := bounded(tarry(tarryTraversal, traversalChoice.In(s) == "any"), 2*len(g.Edges()))
		spec.Claims = []props.Property{props.Termination(), tarrySpanningTree()}
		return spec, nil
	},
}

type tarryState struct {
	traversalState
	finished bool
}

const tarryToken kind = "token"

func tarry(route traversal, anyChoice bool) model.Protocol[tarryState, kind] {
	type node = model.Node[tarryState, kind]
	pass := func(n *node) {
		if next := traverse(n, &n.S.traversalState, route, anyChoice); next != model.None {
			n.Send(next, tarryToken)
		} else {
			n.S.finished = true
		}
	}
	return model.Protocol[tarryState, kind]{
		Init: func(model.Self) tarryState { return tarryState{traversalState: traversalState{father: model.None}} },
		Rules: []model.Rule[node]{
			model.Wake("wake", pass),
			model.Receive("token", nil, func(n *node) {
				if len(n.S.used) == 0 {
					n.S.father = n.From
				}
				pass(n)
			}),
		},
	}
}

// tarrySpanningTree rests on this: n-1 edges that connect n nodes are a tree.
func tarrySpanningTree() props.Property {
	type place struct {
		father   model.Link
		finished bool
	}
	return props.AtEnd("spanning-tree", func(s tarryState) place { return place{s.father, s.finished} }, func(nodes []props.At[place]) bool {
		var tree []topology.Edge
		for _, n := range nodes {
			if n.V.finished != n.Initiator {
				return false
			}
			if n.V.father != model.None {
				tree = append(tree, topology.Edge{A: n.Pos, B: n.PeerPos(n.V.father)})
			}
		}
		return len(tree) == len(nodes)-1 && slices.Max(topology.Components(len(nodes), tree)) == 0
	}).Meaning("the token ends at the root, and the fathers form a spanning tree")
}
