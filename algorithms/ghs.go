package algorithms

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// GHS is the algorithm of Gallager, Humblet and Spira. It grows the minimum
// spanning tree from fragments, each of which finds its lightest outgoing edge and
// connects over it. A fragment absorbs one of lower level; two of equal level that
// pick the same edge merge, one level up, and that edge is their core and gives
// them its weight for a name. A fragment of level L so has at least 2^L nodes.
//
// The variables and the numbers in brackets are the lecture's. The election is
// ours: the two nodes of the last core compare ids and tell the rest.
var GHS = recount.Algorithm{
	Name:     "ghs",
	Summary:  "fragments merge into the minimum spanning tree, whose core elects a leader",
	Source:   "the lecture, actions (1) to (11)",
	Assumes:  "distinct weights, FIFO links; distinct ids for the election",
	Cost:     "at most 5n log n + 2|E| messages, and n more to elect; the exercise prints 2n log n + 5|E|",
	Needs:    topology.TwoWay,
	Example:  "edges:0-1=1,1-2=5,2-3=2,3-4=3,0-4=4",
	Weighted: true,
	Variants: ghsVersions(),
	Params:   []recount.Parameter{ghsElect, ghsLater},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		return ghsBuild(g, s, ghsVariants)
	},
}

var (
	ghsElect = recount.Flag("elect", "elect a leader once the tree is built", true)
	ghsLater = recount.Choice("later", "what becomes of a message to be handled later: others overtake it, "+
		"it blocks its link, or it is set aside and retried at any time or at once", "ordered", "block", "lazy", "eager")
	ghsPolicies = map[string]model.Policy{"ordered": model.Overtake, "block": model.Block, "lazy": model.Shelve, "eager": model.Defer}
)

type ghsState struct {
	model.Status
	state    ghsMode
	stach    []ghsMark // by link
	level    int
	name     ghsWeight
	father   model.Link // towards the core
	testch   model.Link // the link whose test is unanswered
	bestch   model.Link // towards the lightest outgoing edge found so far
	bestwt   ghsWeight  // the weight of that edge
	rec      int        // children that have reported
	stopped  bool
	surprise string // what happened that the rules take to be impossible
}

type (
	ghsMode   string
	ghsMark   string
	ghsWeight int
)

const (
	ghsSleep, ghsFind, ghsFound      ghsMode   = "sleep", "find", "found"
	ghsBasic, ghsBranch, ghsRejected ghsMark   = "basic", "branch", "reject"
	ghsNoLink                        ghsMark   = "-"
	ghsInfinity                      ghsWeight = math.MaxInt
)

func (w ghsWeight) String() string {
	if w == ghsInfinity {
		return "infinity"
	}
	return fmt.Sprint(int(w))
}

const (
	ghsConnect    kind = "connect"
	ghsInitiate   kind = "initiate"
	ghsTest       kind = "test"
	ghsAccept     kind = "accept"
	ghsReject     kind = "reject"
	ghsReport     kind = "report"
	ghsChangeRoot kind = "changeroot"
)

type ghsMessage struct {
	kind         kind
	level, id    int
	name, weight ghsWeight
	state        ghsMode
}

func (m ghsMessage) String() string {
	switch m.kind {
	case ghsConnect:
		return fmt.Sprintf("connect(level %d)", m.level)
	case ghsInitiate:
		return fmt.Sprintf("initiate(level %d, name %v, %s)", m.level, m.name, m.state)
	case ghsTest:
		return fmt.Sprintf("test(level %d, name %v)", m.level, m.name)
	case ghsReport:
		return fmt.Sprintf("report(%v)", m.weight)
	case elect, elected:
		return ballot{m.kind, m.id}.String()
	}
	return string(m.kind)
}

type (
	ghsNode = model.Node[ghsState, ghsMessage]
	ghsRule = model.Rule[ghsNode]
)

func ghsInit(self model.Self) ghsState {
	stach := slices.Repeat([]ghsMark{ghsNoLink}, int(slices.Max(self.Links))+1)
	for _, l := range self.Links {
		stach[l] = ghsBasic
	}
	return ghsState{
		state: ghsSleep, stach: stach, name: ghsInfinity, bestwt: ghsInfinity,
		father: model.None, testch: model.None, bestch: model.None,
	}
}

// ghsRules are the lecture's actions. A message that no rule accepts is one that
// it says to handle later.
func ghsRules(stop func(*ghsNode)) []ghsRule {
	return []ghsRule{
		model.Wake("wake", ghsWake), // (1)
		model.Receive("absorb", ghsLowerConnect, func(n *ghsNode) { ghsAbsorb(n, n.S.state) }), // (2)
		model.Receive("merge", func(n *ghsNode) bool {
			return n.Msg.kind == ghsConnect && n.Msg.level == n.S.level && n.S.stach[n.From] != ghsBasic
		}, ghsMerge),
		model.Receive("initiate", ghsIs(ghsInitiate), func(n *ghsNode) { // (3)
			n.S.bestch, n.S.bestwt = model.None, ghsInfinity
			ghsJoin(n)
		}),
		model.Receive("outer test", func(n *ghsNode) bool { // (5)
			return n.Msg.kind == ghsTest && n.Msg.level <= n.S.level && n.Msg.name != n.S.name
		}, ghsSendAccept),
		model.Receive("inner test", func(n *ghsNode) bool { return ghsInnerTest(n) && n.From != n.S.testch }, ghsSendReject),
		model.Receive("crossed tests", ghsCrossedTests, ghsTestAnother),
		model.Receive("accept", ghsIs(ghsAccept), func(n *ghsNode) { // (6)
			n.S.testch = model.None
			ghsConsider(n, ghsEdge(n))
		}),
		model.Receive("reject", ghsIs(ghsReject), ghsTestAnother), // (7)
		model.Receive("child's report", func(n *ghsNode) bool { // (9)
			return n.Msg.kind == ghsReport && n.From != n.S.father
		}, func(n *ghsNode) {
			n.S.rec++
			ghsConsider(n, n.Msg.weight)
		}),
		model.Receive("core report", func(n *ghsNode) bool {
			return n.Msg.kind == ghsReport && n.From == n.S.father && n.S.state != ghsFind
		}, func(n *ghsNode) {
			if n.Msg.weight > n.S.bestwt {
				ghsMoveRoot(n)
			} else if n.Msg.weight == ghsInfinity {
				n.S.stopped = true
				stop(n)
			}
		}),
		model.Receive("changeroot", ghsIs(ghsChangeRoot), ghsMoveRoot), // (11)
	}
}

func ghsIs(k kind) func(*ghsNode) bool { return func(n *ghsNode) bool { return n.Msg.kind == k } }

func ghsLowerConnect(n *ghsNode) bool { return n.Msg.kind == ghsConnect && n.Msg.level < n.S.level }

func ghsInnerTest(n *ghsNode) bool {
	return n.Msg.kind == ghsTest && n.Msg.level <= n.S.level && n.Msg.name == n.S.name
}

func ghsCrossedTests(n *ghsNode) bool { return ghsInnerTest(n) && n.From == n.S.testch }

func ghsWake(n *ghsNode) {
	l := ghsLightestBasic(n)
	n.S.state, n.S.stach[l] = ghsFound, ghsBranch
	n.Send(l, ghsMessage{kind: ghsConnect})
}

func ghsAbsorb(n *ghsNode, state ghsMode) {
	n.S.stach[n.From] = ghsBranch
	n.Send(n.From, ghsMessage{kind: ghsInitiate, level: n.S.level, name: n.S.name, state: state})
}

func ghsMerge(n *ghsNode) {
	n.Send(n.From, ghsMessage{kind: ghsInitiate, level: n.S.level + 1, name: ghsEdge(n), state: ghsFind})
}

func ghsJoin(n *ghsNode) {
	n.S.level, n.S.name, n.S.state, n.S.father = n.Msg.level, n.Msg.name, n.Msg.state, n.From
	for _, l := range ghsChildren(n) {
		n.Send(l, n.Msg)
	}
	if n.S.state == ghsFind {
		n.S.rec = 0
		ghsProbe(n)
	}
}

// ghsProbe is the procedure test (4).
func ghsProbe(n *ghsNode) {
	if n.S.testch = ghsLightestBasic(n); n.S.testch != model.None {
		n.Send(n.S.testch, ghsMessage{kind: ghsTest, level: n.S.level, name: n.S.name})
	} else {
		ghsTryReport(n)
	}
}

func ghsSendAccept(n *ghsNode) { n.Send(n.From, ghsMessage{kind: ghsAccept}) }

func ghsSendReject(n *ghsNode) {
	ghsDiscardEdge(n)
	n.Send(n.From, ghsMessage{kind: ghsReject})
}

func ghsTestAnother(n *ghsNode) {
	ghsDiscardEdge(n)
	ghsProbe(n)
}

// ghsDiscardEdge spares a branch: an edge can become one while a test is on it.
func ghsDiscardEdge(n *ghsNode) {
	if n.S.stach[n.From] == ghsBasic {
		n.S.stach[n.From] = ghsRejected
	}
}

// ghsConsider takes note of an outgoing edge that lies in the sender's direction.
func ghsConsider(n *ghsNode, w ghsWeight) {
	if w < n.S.bestwt {
		n.S.bestwt, n.S.bestch = w, n.From
	}
	ghsTryReport(n)
}

// ghsTryReport is the procedure report (8).
func ghsTryReport(n *ghsNode) {
	switch {
	case n.S.rec != len(ghsChildren(n)) || n.S.testch != model.None:
	case n.S.father == model.None:
		ghsSurprised(n, "a report is due, but there is no father")
	default:
		n.S.state = ghsFound
		n.Send(n.S.father, ghsMessage{kind: ghsReport, weight: n.S.bestwt})
	}
}

// ghsMoveRoot is the procedure changeroot (10).
func ghsMoveRoot(n *ghsNode) {
	switch {
	case n.S.bestch == model.None:
		ghsSurprised(n, "changeroot, but there is no bestch")
	case n.S.stach[n.S.bestch] == ghsBranch:
		n.Send(n.S.bestch, ghsMessage{kind: ghsChangeRoot})
	default:
		n.S.stach[n.S.bestch] = ghsBranch
		n.Send(n.S.bestch, ghsMessage{kind: ghsConnect, level: n.S.level})
	}
}

func ghsSurprised(n *ghsNode, by string) {
	n.S.surprise = by
	n.Halt()
}

// ghsEdge returns the weight of the edge that the message came on.
func ghsEdge(n *ghsNode) ghsWeight { return ghsWeight(n.Weight(n.From)) }

// ghsLightestBasic gives a tie to the lowest link.
func ghsLightestBasic(n *ghsNode) model.Link {
	basic := slices.DeleteFunc(slices.Clone(n.Links), func(l model.Link) bool { return n.S.stach[l] != ghsBasic })
	if len(basic) == 0 {
		return model.None
	}
	return slices.MinFunc(basic, func(a, b model.Link) int { return cmp.Compare(n.Weight(a), n.Weight(b)) })
}

func ghsChildren(n *ghsNode) []model.Link {
	return slices.DeleteFunc(slices.Clone(n.Links), func(l model.Link) bool { return n.S.stach[l] != ghsBranch || l == n.S.father })
}

// ghsElectionRules go on where the lecture stops, with n more messages.
func ghsElectionRules() []ghsRule {
	announce := func(n *ghsNode, leader int) {
		n.S.Status = decide(n.ID, leader)
		for _, l := range ghsChildren(n) {
			n.Send(l, ghsMessage{kind: elected, id: leader})
		}
	}
	return append(ghsRules(func(n *ghsNode) { n.Send(n.S.father, ghsMessage{kind: elect, id: n.ID}) }),
		model.Receive("elect", func(n *ghsNode) bool { return n.Msg.kind == elect && n.S.stopped },
			func(n *ghsNode) { announce(n, min(n.ID, n.Msg.id)) }),
		model.Receive("elected", ghsIs(elected), func(n *ghsNode) { announce(n, n.Msg.id) }),
	)
}

// A ghsVariant has one rule, which replaces the rule of that name or is added.
type ghsVariant struct {
	name, doc string
	rule      ghsRule
}

// ghsVariants answer the questions that the lecture asks, in its order.
var ghsVariants = []ghsVariant{
	{"unequal-merge", "a connect from a higher level need not wait, and is a surprise if it merges; none does",
		model.Receive("unequal merge", func(n *ghsNode) bool {
			return n.Msg.kind == ghsConnect && n.Msg.level > n.S.level && n.S.stach[n.From] != ghsBasic
		}, func(n *ghsNode) { ghsSurprised(n, "a merge of unequal levels") })},
	{"higher-connect", "any connect from a higher level is a surprise; none comes",
		model.Receive("higher connect", func(n *ghsNode) bool { return n.Msg.kind == ghsConnect && n.Msg.level > n.S.level },
			func(n *ghsNode) { ghsSurprised(n, "a connect from a higher level") })},
	{"noreset", "initiate does not reset bestch and bestwt; deadlocks",
		model.Receive("initiate", ghsIs(ghsInitiate), ghsJoin)},
	{"hasty-test", "a test from a higher level is answered at once; takes inner edges for outgoing",
		model.Receive("outer test", func(n *ghsNode) bool { return n.Msg.kind == ghsTest && n.Msg.name != n.S.name }, ghsSendAccept)},
	{"always-reject", "crossed tests are answered by reject, instead of testing another edge; only costs messages",
		model.Receive("crossed tests", ghsCrossedTests, ghsSendReject)},
	{"reject-and-test", "crossed tests are answered by reject, as well as testing another edge; can deadlock on a triangle",
		model.Receive("crossed tests", ghsCrossedTests, func(n *ghsNode) { ghsSendReject(n); ghsProbe(n) })},
	{"no-retest", "after crossed tests no other edge is tested; deadlocks",
		model.Receive("crossed tests", ghsCrossedTests, ghsDiscardEdge)},
	{"keep-testch", "accept does not clear testch; deadlocks",
		model.Receive("accept", ghsIs(ghsAccept), func(n *ghsNode) { ghsConsider(n, ghsEdge(n)) })},
	{"foreign-report", "a report off the branches, or from the father off the core, is a surprise; none comes",
		model.Receive("foreign report", func(n *ghsNode) bool {
			return n.Msg.kind == ghsReport && (n.S.stach[n.From] != ghsBranch || n.From == n.S.father && ghsEdge(n) != n.S.name)
		}, func(n *ghsNode) { ghsSurprised(n, "a report from another fragment") })},
}

func ghsVersions() (versions []recount.Version) {
	for _, v := range ghsVariants {
		versions = append(versions, recount.Version{Name: v.name, Doc: v.doc})
	}
	return versions
}

func ghsBuild(g topology.Graph, s recount.Settings, variants []ghsVariant) (recount.Spec, error) {
	if slices.Contains(g.Weights(), int(ghsInfinity)) {
		return recount.Spec{}, errors.New("ghs takes the largest integer for infinity: use a smaller weight")
	}
	p := model.Protocol[ghsState, ghsMessage]{
		Init: ghsInit, Roused: ghsWake, Unaccepted: ghsPolicies[ghsLater.In(s)],
		Rules: ghsRules(func(n *ghsNode) { n.Halt() }),
	}
	if ghsElect.In(s) {
		p.Rules, p.Status = ghsElectionRules(), func(s ghsState) model.Status { return s.Status }
	}
	for _, v := range variants {
		if v.name == s.Variant {
			p.Rules = append(slices.DeleteFunc(p.Rules, func(r ghsRule) bool { return r.Name() == v.rule.Name() }), v.rule)
		}
	}
	return recount.Spec{System: p, Claims: ghsClaims(g, ghsElect.In(s)), OnRequest: ghsOnRequest(g, ghsElect.In(s))}, nil
}
