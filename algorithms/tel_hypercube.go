package algorithms

import (
	"fmt"
	"math"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// TelHypercube elects the largest id in a hypercube, in O(n) messages.
//
// It is the tournament of [FlocchiniMans], with another way to find the opponent.
// At step p, the lower half of a subcube's p dimensions make its rows, and the rest
// its columns. The subcube's active node announces itself along its row, and a
// challenge spreads along the column that it enters. Each row meets each column in
// exactly one node, which passes the challenge on.
var TelHypercube = recount.Algorithm{
	Name:     "tel-hypercube",
	Summary:  "a tournament in a hypercube, where a challenge's column meets the winner's row",
	Source:   "the survey, section 3.2.2, figure 3.12",
	Assumes:  "distinct ids, FIFO links, each labelled by its dimension",
	Cost:     "O(n) messages and O(log²n) time",
	Needs:    topology.OrientedHypercube,
	Example:  "hypercube:3",
	Variants: []recount.Version{{Name: printed, Doc: "an early challenge is not looked at after a win, or is lost; rows spread challenges; relays halt too soon"}},
	Build: func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		var faults telFaults
		if s.Variant == printed {
			faults = telFaults{true, true, true, true}
		}
		return bounded(telHypercube(faults), telPrintedSum(len(g.Links(0)))), nil
	},
}

// telFaults are the ways in which the printed figure differs from the working rules.
type telFaults struct {
	putsOff     bool // an early challenge waits for a defeat, and not for its step
	forgets     bool // a challenge that comes before the announcement is not held
	halts       bool // a passive node stops relaying when it learns the leader
	spreadsRows bool // a challenge that comes along a row is spread as well
}

// telPrintedSum is the survey's count of messages in d dimensions, as we read a
// formula that is partly illegible.
func telPrintedSum(d int) int {
	cube := func(dimensions int) int { return int(math.Exp2(float64(dimensions))) }
	sum := cube(d)
	for p := range d {
		sum += cube(d-p)*(cube(p/2)+1) + cube(d-p-1)*(cube((p+1)/2)-1)
	}
	return sum
}

type telState struct {
	model.Status
	passive bool
	step    int
	next    map[int]model.Link         // by step: towards the active node, if that is in its row
	held    map[int]int                // by step: a challenger that waits for next to be known
	putOff  []model.Letter[telMessage] // only as printed
}

const telAnnounce kind = "announce"

type telMessage struct {
	kind kind
	id   int
	step int // of the duel that it is for
}

func (m telMessage) String() string {
	switch m.kind {
	case elect:
		return fmt.Sprintf("elect(%d, step %d)", m.id, m.step)
	case telAnnounce:
		return fmt.Sprintf("announce(step %d)", m.step)
	}
	return ballot{m.kind, m.id}.String()
}

func telHypercube(fault telFaults) model.Protocol[telState, telMessage] {
	type node = model.Node[telState, telMessage]
	challenge := func(n *node) {
		p := model.Link(n.S.step)
		sendAlong(n, 0, p/2, telMessage{kind: telAnnounce, step: n.S.step})
		n.Send(p, telMessage{elect, n.ID, n.S.step})
	}
	relay := func(n *node, from model.Link, m telMessage) {
		if next, known := n.S.next[m.step]; known {
			n.Send(next, m)
		} else if !fault.forgets {
			n.S.held[m.step] = m.id
		}
		if p := model.Link(m.step); from == p {
			sendAlong(n, p/2, p, m)
		} else if from >= p/2 || fault.spreadsRows {
			sendAlong(n, from+1, p, m)
		}
	}
	lose := func(n *node) {
		putOff := n.S.putOff
		n.S.passive, n.S.step, n.S.putOff = true, 0, nil
		for _, early := range putOff {
			relay(n, early.From, early.Msg)
		}
	}
	win := func(n *node) {
		if n.S.step++; n.S.step < len(n.Links) {
			challenge(n)
			return
		}
		n.S.Status = decide(n.ID, n.ID)
		n.Broadcast(telMessage{kind: elected, id: n.ID})
		n.Halt()
	}

	challenged := func(n *node) bool { return n.Msg.kind == elect && !n.S.passive }
	rules := []model.Rule[node]{
		model.Wake("wake", challenge),
		model.Receive("duel", func(n *node) bool { return challenged(n) && n.Msg.step == n.S.step }, func(n *node) {
			if n.Msg.id > n.ID {
				lose(n)
			} else if n.Msg.id < n.ID {
				win(n)
			}
		}),
		model.Receive("relay", func(n *node) bool { return n.Msg.kind == elect && n.S.passive }, func(n *node) { relay(n, n.From, n.Msg) }),
		model.Receive("announce", func(n *node) bool { return n.Msg.kind == telAnnounce && n.S.passive }, func(n *node) {
			n.S.next[n.Msg.step] = n.From
			sendAlong(n, 0, n.From, n.Msg)
			if id, waits := n.S.held[n.Msg.step]; waits {
				delete(n.S.held, n.Msg.step)
				n.Send(n.From, telMessage{elect, id, n.Msg.step})
			}
		}),
		model.Receive("elected", func(n *node) bool { return n.Msg.kind == elected && n.S.passive }, func(n *node) {
			n.S.Status = decide(n.ID, n.Msg.id)
			sendAlong(n, 0, n.From, n.Msg)
			if fault.halts {
				n.Halt()
			}
		}),
	}
	if fault.putsOff {
		rules = append(rules, model.Receive("put off", func(n *node) bool { return challenged(n) && n.Msg.step > n.S.step }, func(n *node) {
			n.S.putOff = append(n.S.putOff, model.Letter[telMessage]{From: n.From, Msg: n.Msg})
		}))
	}
	return model.Protocol[telState, telMessage]{
		Init:       func(model.Self) telState { return telState{next: map[int]model.Link{}, held: map[int]int{}} },
		Status:     func(s telState) model.Status { return s.Status },
		Roused:     challenge,
		Unaccepted: model.Defer,
		Rules:      rules,
	}
}
