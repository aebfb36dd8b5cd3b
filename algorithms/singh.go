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

// Singh elects one of the initiators, not always the largest, in a complete graph
// with a sense of direction.
//
// A node's group is the nodes at distances k, 2k, 3k and so on. In phase 1 a
// candidate captures its group one node after another, taking over the captures of
// any candidate that it beats, and then has the group acknowledge it as its owner.
// In phase 2 it duels with one node of every other group, in steps of doubling
// size; a node that has an owner redirects the challenger there. Each owner must
// get past every other, and a node that gives way stops competing, so only one
// gets through. A loser is not told: its message is dropped, and it waits.
//
// If n is no power of two, groups overlap, and the survey only sketches what to do.
// Our reading has no owners: a candidate duels with every node outside its group.
var Singh = recount.Algorithm{
	Name:     "singh",
	Summary:  "candidates capture groups of a complete graph, and the groups' owners duel",
	Source:   "the survey, section 3.1.2, figures 3.5 to 3.7",
	Assumes:  "distinct ids, FIFO links, n is known, link e leads e places round the ring",
	Cost:     "O(n) messages and O(log n) time",
	Needs:    topology.OrientedClique,
	Params:   []recount.Parameter{singhK},
	Variants: []recount.Version{{Name: printed, Doc: "a candidate never leaves phase 1, which hides six more faults; n must be a power of two"}},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		plan, err := newSinghPlan(g.N(), singhK.In(s))
		switch {
		case err != nil:
			return recount.Spec{}, err
		case s.Variant != printed:
			return recount.Spec{System: singh(plan, singhFaults{})}, nil
		case !plan.owners:
			return recount.Spec{}, errors.New("the printed variant of singh needs a number of nodes that is a power of two: try -t complete:4")
		}
		return recount.Spec{System: singh(plan, singhAsPrinted)}, nil
	},
}

var singhK = recount.Number("k", "the distance between the nodes of a group, a power of two; 0 is the survey's choice, about n / log n", 0, 0, topology.MaxNodes)

// singhFaults are the ways in which the printed figures differ from the working rules.
type singhFaults struct {
	capturesItself bool // the captures go on past the last node of the group
	stepZero       bool // phase 2 starts at step 0, which has no duels
	waitsAlone     bool // a group of one waits for an acknowledgement
	ownerByID      bool // the owner's id is kept, and used as a distance
	selfRedirect   bool // in phase 2, a node with no owner redirects to itself
	missesElected  bool // the announcement makes a candidate passive, and no more
	halts          bool // a finished node takes no more messages
}

var singhAsPrinted = singhFaults{true, true, true, true, true, true, true}

// A singhPlan is whom a candidate has to beat. It is the same at every node.
type singhPlan struct {
	group  []model.Link   // to the rest of its group
	duels  [][]model.Link // for each step of phase 2; step 0 has none
	owners bool           // n is a power of two, so groups do not overlap
}

func newSinghPlan(n, k int) (singhPlan, error) {
	roundUp := func(x float64) int { return int(math.Exp2(math.Ceil(math.Log2(x)))) } // to a power of two
	m := roundUp(float64(n))
	k = cmp.Or(k, m/roundUp(math.Log2(float64(n))))
	if m%k != 0 {
		return singhPlan{}, fmt.Errorf("k cannot be %d with %d nodes: use a power of two from 1 to %d", k, n, m)
	}
	plan := singhPlan{duels: [][]model.Link{nil}, owners: m == n}
	for e := k; e < n; e += k {
		plan.group = append(plan.group, model.Link(e))
	}
	// Each step meets the new nodes at multiples of gap, either way round the ring.
	// With owners, the first k-1 nodes stand for all the other groups.
	for gap := k; gap >= 1; gap /= 2 {
		var step []model.Link
		met := slices.Concat(plan.group, slices.Concat(plan.duels...))
		for e := 1; e < n && (e < k || !plan.owners); e++ {
			if (e%gap == 0 || (n-e)%gap == 0) && !slices.Contains(met, model.Link(e)) {
				step = append(step, model.Link(e))
			}
		}
		if len(step) > 0 {
			plan.duels = append(plan.duels, step)
		}
	}
	return plan, nil
}

type singhRole string

const (
	singhActive   singhRole = "active"
	singhPassive  singhRole = "passive"
	singhFinished singhRole = "finished"
)

type singhState struct {
	model.Status
	role    singhRole
	phase   int
	level   int // how many of its group it has captured
	step    int // of phase 2
	awaited int // the acks or accepts still to come
	owner   int // the distance to the owner of its group, or 0
}

const (
	singhCapture  kind = "capture"
	singhYield    kind = "yield"
	singhOwn      kind = "own"
	singhAck      kind = "ack"
	singhDuel     kind = "duel"
	singhAccept   kind = "accept"
	singhRedirect kind = "redirect"
)

type singhMessage struct {
	kind     kind
	id       int
	rank     int // the sender's level or, in a duel, its step
	distance int // from the sender of a redirect to its owner
}

func (m singhMessage) String() string {
	switch m.kind {
	case singhCapture:
		return fmt.Sprintf("capture(%d, level %d)", m.id, m.rank)
	case singhYield:
		return fmt.Sprintf("yield(level %d)", m.rank)
	case singhDuel:
		return fmt.Sprintf("duel(%d, step %d)", m.id, m.rank)
	case singhRedirect:
		return fmt.Sprintf("redirect(distance %d)", m.distance)
	case singhOwn, elected:
		return ballot{m.kind, m.id}.String()
	}
	return string(m.kind)
}

func singh(plan singhPlan, fault singhFaults) model.Protocol[singhState, singhMessage] {
	type node = model.Node[singhState, singhMessage]
	active := func(n *node, phase int) bool { return n.S.role == singhActive && n.S.phase == phase }
	passive := func(n *node, phase int) bool { return n.S.role == singhPassive && n.S.phase == phase }
	outranked := func(n *node, rank int) bool { return rank < n.Msg.rank || rank == n.Msg.rank && n.ID < n.Msg.id }
	ask := func(n *node, links []model.Link, m singhMessage) {
		n.S.awaited = len(links)
		for _, l := range links {
			n.Send(l, m)
		}
	}
	finish := func(n *node, leader int) {
		n.S = singhState{Status: decide(n.ID, leader), role: singhFinished}
		if fault.halts {
			n.Halt()
		}
	}
	nextStep := func(n *node) {
		n.S = singhState{role: singhActive, phase: 2, step: n.S.step + 1}
		switch {
		case fault.stepZero:
			n.S.step = 0
		case n.S.step < len(plan.duels):
			ask(n, plan.duels[n.S.step], singhMessage{kind: singhDuel, id: n.ID, rank: n.S.step})
		default:
			n.Broadcast(singhMessage{kind: elected, id: n.ID})
			finish(n, n.ID)
		}
	}
	advance := func(n *node) {
		switch {
		case n.S.level < len(plan.group):
			n.Send(plan.group[n.S.level], singhMessage{kind: singhCapture, id: n.ID, rank: n.S.level})
		case fault.capturesItself: // and ignores its own message
		case plan.owners && len(plan.group) > 0:
			ask(n, plan.group, singhMessage{kind: singhOwn, id: n.ID})
		case !fault.waitsAlone:
			nextStep(n)
		}
	}
	countReply := func(n *node, phase int) {
		if active(n, phase) {
			if n.S.awaited--; n.S.awaited == 0 {
				nextStep(n)
			}
		}
	}

	// A message that meets none of its rule's conditions is dropped.
	on := func(k kind, do func(*node)) model.Rule[node] {
		return model.Receive(string(k), func(n *node) bool { return n.Msg.kind == k }, do)
	}
	return model.Protocol[singhState, singhMessage]{
		Init:   func(model.Self) singhState { return singhState{role: singhPassive, phase: 1} },
		Status: func(s singhState) model.Status { return s.Status },
		Rules: []model.Rule[node]{
			model.Wake("wake", func(n *node) {
				n.S.role = singhActive
				advance(n)
			}),
			on(singhCapture, func(n *node) {
				if passive(n, 1) || active(n, 1) && outranked(n, n.S.level) {
					n.Send(n.From, singhMessage{kind: singhYield, rank: n.S.level})
					n.S = singhState{role: singhPassive, phase: 1}
				}
			}),
			on(singhYield, func(n *node) {
				if active(n, 1) {
					n.S.level += n.Msg.rank + 1
					advance(n)
				}
			}),
			on(singhOwn, func(n *node) {
				if passive(n, 1) {
					n.S.phase, n.S.owner = 2, int(n.From)
					if fault.ownerByID {
						n.S.owner = n.Msg.id
					}
					n.Send(n.From, singhMessage{kind: singhAck})
				}
			}),
			on(singhAck, func(n *node) { countReply(n, 1) }),
			on(singhDuel, func(n *node) {
				switch {
				case n.S.owner != 0 || fault.selfRedirect && passive(n, 2):
					n.Send(n.From, singhMessage{kind: singhRedirect, distance: n.S.owner})
				case n.S.role == singhPassive || n.S.role == singhActive && outranked(n, n.S.step):
					n.Send(n.From, singhMessage{kind: singhAccept})
					n.S = singhState{role: singhPassive, phase: 1}
					if plan.owners {
						n.S.phase = 2 // its group has lost, and must not get an owner now
					}
				}
			}),
			on(singhRedirect, func(n *node) {
				// A node would ignore a duel with itself.
				if owner := (int(n.From) + n.Msg.distance) % n.N; active(n, 2) && owner != 0 {
					n.Send(model.Link(owner), singhMessage{kind: singhDuel, id: n.ID, rank: n.S.step})
				}
			}),
			on(singhAccept, func(n *node) { countReply(n, 2) }),
			on(elected, func(n *node) {
				if fault.missesElected && active(n, 1) {
					n.S = singhState{role: singhPassive, phase: 1}
				} else if n.S.role != singhFinished {
					finish(n, n.Msg.id)
				}
			}),
		},
	}
}
