package algorithms

import (
	"fmt"
	"math"
	"slices"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// KKM is the algorithm of Korach, Kutten and Moran, which makes an election of any
// traversal. Each initiator's token annexes the nodes that it traverses. One that
// runs into another's territory chases that token or waits for it, and where two
// meet they give way to one of the next level. So each level has at most half the
// tokens of the one below, and the last token completes its traversal.
//
// The lecture's rules tell no node that it has lost. The announcement is ours, and
// so is the bound, which the lecture sets as an exercise.
var KKM = recount.Algorithm{
	Name:    "kkm",
	Summary: "traversals chase each other and merge, level by level, until one completes",
	Source:  "the lecture, principles 1 to 5",
	Assumes: "distinct ids, FIFO links",
	Cost:    "at most (T+n) floor(log k) + T messages with k initiators and T to a traversal, and the announcement",
	Needs:   topology.Shape{Name: "a network that suits the traversal", Example: "biring:3"},
	Params:  []recount.Parameter{kkmTraversal, traversalChoice, late, kkmAnnounce},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		route, needs, cost := tarryTraversal, topology.TwoWay, 2*len(g.Edges())
		switch kkmTraversal.In(s) {
		case "ring":
			route, needs, cost = ringTraversal, kkmRing, g.N()
		case "clique":
			route, needs, cost = cliqueTraversal, topology.Clique, 2*(g.N()-1)
		}
		if !needs.Admits(g) {
			return recount.Spec{}, fmt.Errorf("kkm with traversal=%s needs %s: try -t %s, or set another traversal", kkmTraversal.In(s), needs.Name, needs.Example)
		}
		spec := recount.Spec{System: kkm(route, kkmFate, s), OnRequest: kkmOnRequest(g, cost, kkmAnnounce.In(s))}
		if !kkmAnnounce.In(s) {
			spec.Claims = []props.Property{props.UniqueLeader(), props.Termination()}
		}
		return spec, nil
	},
}

var (
	kkmTraversal = recount.Choice("traversal", "how a token visits all nodes: on any two-way network, a ring or a complete graph", "tarry", "ring", "clique")
	kkmAnnounce  = recount.Flag("announce", "the leader floods the result, so that the others know that they have lost", true)

	kkmRing = topology.Shape{Name: "a one-way ring, or a two-way ring with its positions in order", Example: "ring:5", Admits: func(g topology.Graph) bool {
		outOfOrder := func(e topology.Edge) bool { return e.B != e.A+1 && e.B != e.A+g.N()-1 }
		return topology.OneWayRing.Admits(g) || topology.TwoWayRing.Admits(g) && !slices.ContainsFunc(g.Edges(), outOfOrder)
	}}
)

type kkmState struct {
	model.Status
	level   int            // -1 until a token comes
	owner   int            // the id on the token that annexed it
	tour    traversalState // of that token
	last    model.Link     // where that token last went; None once a chaser has followed
	waiting bool           // a token of this level waits here
}

const (
	kkmAnnex kind = "annex"
	kkmChase kind = "chase"
)

type kkmToken struct {
	kind      kind
	id, level int
}

func (t kkmToken) String() string {
	if t.kind == elected {
		return ballot{elected, t.id}.String()
	}
	return fmt.Sprintf("%s(%d, level %d)", t.kind, t.id, t.level)
}

// kkmFate names the rule for a message that reaches a node: the first that fits.
func kkmFate(s kkmState, t kkmToken) string {
	switch {
	case t.kind == elected:
		return "elected"
	case t.level < s.level:
		return "discard"
	case t.level > s.level:
		return "annex"
	case s.waiting:
		return "merge"
	case s.last == model.None:
		return "wait"
	case t.kind == kkmAnnex && t.id == s.owner:
		return "advance"
	case t.kind == kkmChase || t.id > s.owner:
		return "chase"
	}
	return "wait"
}

type kkmNode = model.Node[kkmState, kkmToken]

func kkm(route traversal, fate func(kkmState, kkmToken) string, s recount.Settings) model.Protocol[kkmState, kkmToken] {
	anyChoice, announce := traversalChoice.In(s) == "any", kkmAnnounce.In(s)
	advance := func(n *kkmNode) {
		if n.S.last = traverse(n, &n.S.tour, route, anyChoice); n.S.last != model.None {
			n.Send(n.S.last, kkmToken{kkmAnnex, n.S.owner, n.S.level})
			return
		}
		n.S.Status = decide(n.ID, n.ID)
		if announce {
			n.Broadcast(kkmToken{kind: elected, id: n.ID})
		}
	}
	join := func(n *kkmNode, owner, level int, father model.Link) {
		n.S.owner, n.S.level, n.S.tour, n.S.waiting = owner, level, traversalState{father: father}, false
		advance(n)
	}
	stand := func(n *kkmNode) { join(n, n.ID, 0, model.None) }
	on := func(name string, do func(*kkmNode)) model.Rule[kkmNode] {
		return model.Receive(name, func(n *kkmNode) bool { return fate(n.S, n.Msg) == name }, do)
	}
	rules := []model.Rule[kkmNode]{
		model.Wake("wake", stand),
		on("discard", nil),
		on("annex", func(n *kkmNode) { join(n, n.Msg.id, n.Msg.level, n.From) }),
		on("merge", func(n *kkmNode) { join(n, n.ID, n.S.level+1, model.None) }),
		on("advance", advance),
		on("wait", func(n *kkmNode) { n.S.waiting = true }),
		on("chase", func(n *kkmNode) {
			n.Send(n.S.last, kkmToken{kkmChase, n.Msg.id, n.Msg.level})
			n.S.last = model.None
		}),
	}
	if announce {
		rules = append(rules, on("elected", func(n *kkmNode) {
			if n.S.Leader == 0 {
				n.S.Status = decide(n.ID, n.Msg.id)
				n.Broadcast(n.Msg, n.From)
			}
		}))
	}
	return model.Protocol[kkmState, kkmToken]{
		Init: func(model.Self) kkmState {
			return kkmState{level: -1, tour: traversalState{father: model.None}, last: model.None}
		},
		Status: func(s kkmState) model.Status { return s.Status },
		Roused: ifInitiator(late.In(s) == "start", stand),
		Rules:  rules,
	}
}

// kkmOnRequest answers the lecture's two exercises, for a traversal of some cost.
func kkmOnRequest(g topology.Graph, cost int, announce bool) []props.Property {
	top := int(math.Log2(float64(initiators(g))))
	most := (cost+g.N())*top + cost
	if announce {
		most += len(g.Channels()) // at most one copy on each
	}
	type subject struct {
		owner int
		leads bool
	}
	return []props.Property{
		props.AtEnd("all-annexed", func(s kkmState) subject { return subject{s.owner, s.Leads} }, func(nodes []props.At[subject]) bool {
			leader := slices.IndexFunc(nodes, func(n props.At[subject]) bool { return n.V.leads })
			return leader >= 0 && !slices.ContainsFunc(nodes, func(n props.At[subject]) bool { return n.V.owner != nodes[leader].ID })
		}).Meaning("at the end there is a leader, and its token has annexed every node"),
		props.EachNode("level-bound", func(_ model.Self, s kkmState) bool { return s.level <= top }).
			Meaning(fmt.Sprintf("no level exceeds floor(log k) = %d", top)),
		props.MessageBound("message-bound", most),
	}
}
