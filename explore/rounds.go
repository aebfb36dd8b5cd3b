package explore

import (
	"encoding/binary"

	"github.com/recount/recount/model"
	"github.com/recount/recount/state"
)

// inboxKey describes a node's inbound queues in the current state.
func (x *expander) inboxKey(p uint32) []byte {
	x.inbox = binary.AppendUvarint(x.inbox[:0], uint64(p))
	for c := x.nodes[p].firstIn; c < x.nodes[p].end; c++ {
		x.inbox = binary.AppendUvarint(x.inbox, uint64(x.values[len(x.nodes)+int(c)]))
	}
	return x.inbox
}

func (x *expander) learnRound(p uint32) {
	var inbox []model.Letter[model.Message]
	for c := x.nodes[p].firstIn; c < x.nodes[p].end; c++ {
		list := x.links[c][x.values[len(x.nodes)+int(c)]].list
		for i := range list.Len {
			inbox = append(inbox, x.delivery(x.lists.At(list, i)))
		}
	}
	id, _ := x.inboxes.Add(x.inboxKey(p))
	x.entries.Put(x.values[p], id, x.fire(p, x.values[p], id, inbox))
}

// rounds appends a lock-step state's successors: every combination of the
// nodes' outcomes, in the order of [model.Steps].
func (x *expander) rounds(key state.Key) {
	ways := 1
	for p := range uint32(len(x.nodes)) {
		var e state.Pair
		id, ok := x.inboxes.Find(x.inboxKey(p))
		if ok {
			e, ok = x.entries.Get(x.values[p], id)
		}
		switch {
		case !ok:
			x.missed(missRound, p, 0, 0)
		case e.B > 0:
			x.offers = append(x.offers, offer{entry: e, node: p})
			ways = int(min(int64(ways)*int64(e.B), model.MaxRounds+1))
		case x.fault == 0:
			x.fault = e.A
		}
	}
	if ways > model.MaxRounds && x.fault == 0 {
		x.fault = tooManyRounds
	}
	if len(x.misses) > 0 || len(x.offers) == 0 || x.fault > 0 {
		return
	}
	fields := x.layout.Fields
	for ordinal := range uint32(ways) {
		next, sent, digits := x.successor(key), uint32(0), ordinal
		for link := len(x.nodes); link < len(fields); link++ {
			fields[link].Flip(next, x.values[link])
		}
		for i := len(x.offers) - 1; i >= 0; i-- {
			of := &x.offers[i]
			o := &x.outcomes[of.A+digits%of.B]
			digits /= of.B
			fields[of.node].Flip(next, o.from^o.next)
			x.post(next, o)
			sent += o.sends
		}
		x.labels, x.moves = append(x.labels, label{ordinal, sent, 1}), append(x.moves, ordinal)
	}
}

// tooManyRounds is the [expander.fault] that no single rule is to blame for.
const tooManyRounds = unknown
