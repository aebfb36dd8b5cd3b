package explore

import (
	"encoding/binary"
	"math"
	"reflect"

	"github.com/recount/recount/model"
	"github.com/recount/recount/state"
	"github.com/recount/recount/topology"
)

// unknown marks what has not been worked out yet, and noLetter a spontaneous step.
const (
	unknown  = math.MaxUint32
	noLetter = math.MaxUint32
)

// tables remember what the machine does. A state is a vector: each node's local
// state, then each channel's queue, numbered separately for each node and
// channel so that the numbers are small.
//
// Workers only read the tables, and report a [miss] for what is not there. One
// goroutine learns the misses while no worker runs.
type tables struct {
	machine  model.Machine
	audit    *model.Auditor
	quotient *quotient // nil unless local states are merged or messages dropped
	watch    *watch
	channels []topology.Channel

	nodes []nodeTable
	links [][]queue // by channel; queue 0 is the empty one

	letterText state.Interner // a letter is a channel and a message
	letters    []letter
	inboxes    state.Interner // in lock-step: a node and its inbound queues
	lists      state.Sequences
	outcomes   []outcome
	sends      []send
	faults     []error
	fired      []bool // by rule

	entries state.PairMap // (local, letter or inbox) -> an entry
	queueOf state.PairMap // a state.Seq -> (queue, _)
	pushes  state.PairMap // (queue, letter) -> (queue, _)
	skips   state.PairMap // (queue.serial, local) -> (first letter accepted, queue without it)
	purges  state.PairMap // (queue.serial, local) -> (queue without dead letters, their number)

	layout   *state.Layout
	overflow bool // some number does not fit the layout
	serials  uint32
	rows     int64 // bytes in the nodes' and links' tables
	scratch  []byte
}

// An entry is the outcomes A..A+B-1 of one input in one local state. If there
// are none, A is 0 for a refusal, or one more than an index into faults.
type entry = state.Pair

type nodeTable struct {
	text         state.Interner
	locals       []local
	firstIn, end uint32 // its inbound channels
}

type local struct {
	spontaneous entry  // A is unknown until it is learned
	sight       uint32 // what the goals that look at every state see of it
	dead        uint64 // the letter.bit of each message that can never affect it again
}

type letter struct {
	channel uint32
	bit     uint64 // zero if the letter is never dead
}

type queue struct {
	head, rest uint32 // the first letter, and the queue behind it or unknown
	bits       uint64 // covers letter.bit of its letters
	list       state.Seq
	serial     uint32 // tells it from the queues of other channels
}

type outcome struct {
	next             uint32
	firstSend, sends uint32
	node, from       uint32
	input, alt       uint32 // it is the alt-th outcome of this letter, inbox or noLetter
	consumes         bool
	harmless         bool // on an entry's first outcome: one of them hides no goal
}

type send struct {
	letter, channel uint32
	bit             uint64
}

// A miss is a gap in the tables.
type miss struct {
	kind  missKind
	where uint32 // a node or a channel
	a, b  uint32
}

type missKind uint8

const (
	missEntry missKind = iota // node, local, letter
	missRest                  // channel, queue
	missPush                  // channel, queue, letter
	missSkip                  // channel, queue, local
	missPurge                 // channel, queue, local
	missRound                 // node, in the worker's current state
	missSight                 // the worker's current state
)

func newTables(m model.Machine, audit *model.Auditor, q *quotient, w *watch) *tables {
	g := m.Traits().Graph
	t := &tables{
		machine: m, audit: audit, quotient: q, watch: w, channels: g.Channels(),
		nodes: make([]nodeTable, g.N()), links: make([][]queue, len(g.Channels())),
		lists: state.NewSequences(), fired: make([]bool, len(m.Traits().Rules)),
		entries: state.NewPairMap(), queueOf: state.NewPairMap(), pushes: state.NewPairMap(),
		skips: state.NewPairMap(), purges: state.NewPairMap(),
	}
	for p := range t.nodes {
		first, end := g.Inbound(p)
		t.nodes[p].firstIn, t.nodes[p].end = uint32(first), uint32(end)
	}
	empty := make([]queue, len(t.links))
	for c := range t.links {
		t.links[c] = empty[c : c+1 : c+1]
	}
	return t
}

// counts returns how many values each field of a state can take so far.
func (t *tables) counts() []int {
	counts := make([]int, 0, len(t.nodes)+len(t.links))
	for p := range t.nodes {
		counts = append(counts, len(t.nodes[p].locals))
	}
	for _, queues := range t.links {
		counts = append(counts, len(queues))
	}
	return counts
}

func (t *tables) bytes() int64 {
	return t.rows + t.letterText.Bytes() + t.inboxes.Bytes() + t.lists.Bytes() + t.watch.bytes() +
		footprint(t.letters) + footprint(t.outcomes) + footprint(t.sends) +
		t.entries.Bytes() + t.queueOf.Bytes() + t.pushes.Bytes() + t.skips.Bytes() + t.purges.Bytes()
}

func footprint[T any](s []T) int64 {
	return int64(cap(s)) * int64(reflect.TypeFor[T]().Size())
}

func (t *tables) numbered(field int, id uint32) {
	t.overflow = t.overflow || t.layout != nil && id > t.layout.Fields[field].Max()
}

func (t *tables) localText(p, id uint32) model.Local { return model.Local(t.nodes[p].text.At(id)) }

// local returns the number of a node's state.
func (t *tables) local(p uint32, s model.Local) uint32 {
	var dead uint64
	if t.quotient != nil {
		s, dead = t.quotient.represent(p, s)
	}
	n := &t.nodes[p]
	t.rows -= n.text.Bytes() + footprint(n.locals)
	id, fresh := n.text.AddString(string(s))
	if fresh {
		n.locals = append(state.Room(n.locals, 1), local{entry{A: unknown}, t.watch.sightOf(p, s), dead})
		t.numbered(int(p), id)
	}
	t.rows += n.text.Bytes() + footprint(n.locals)
	return id
}

func (t *tables) letter(s model.Send) uint32 {
	t.scratch = append(binary.LittleEndian.AppendUint32(t.scratch[:0], uint32(s.Channel)), s.Msg...)
	id, fresh := t.letterText.Add(t.scratch)
	if fresh {
		l := letter{channel: uint32(s.Channel)}
		if t.quotient != nil {
			l.bit = t.quotient.bit(s)
		}
		t.letters = append(state.Room(t.letters, 1), l)
	}
	return id
}

func (t *tables) message(letter uint32) model.Send {
	return model.Send{Channel: int(t.letters[letter].channel), Msg: model.Message(t.letterText.At(letter)[4:])}
}

func (t *tables) delivery(letter uint32) model.Letter[model.Message] {
	s := t.message(letter)
	return model.Letter[model.Message]{From: t.channels[s.Channel].In, Msg: s.Msg}
}

// queue returns the number of a channel's contents. bits covers its letters' bits.
func (t *tables) queue(c uint32, list state.Seq, bits uint64) uint32 {
	if list.Len == 0 {
		return 0
	}
	id, ok := t.queueOf.Get(list.Len, list.Root)
	if !ok {
		id.A = uint32(len(t.links[c]))
		t.serials++
		q := queue{t.lists.At(list, 0), unknown, bits, list, t.serials}
		if list.Len == 1 {
			q.rest = 0
		}
		t.rows -= footprint(t.links[c])
		t.links[c] = append(state.Room(t.links[c], 1), q)
		t.rows += footprint(t.links[c])
		t.queueOf.Put(list.Len, list.Root, id)
		t.numbered(len(t.nodes)+int(c), id.A)
	}
	return id.A
}

// learn fills a gap. Learning it again does no harm.
func (t *tables) learn(m miss) {
	if m.kind == missEntry {
		t.entry(m.where, m.a, m.b)
		return
	}
	c, q := m.where, t.links[m.where][m.a]
	switch m.kind {
	case missRest:
		rest := t.queue(c, t.lists.Remove(q.list, 0), q.bits)
		t.links[c][m.a].rest = rest
	case missPush:
		t.pushes.Put(m.a, m.b, state.Pair{A: t.queue(c, t.lists.Append(q.list, m.b), q.bits|t.letters[m.b].bit)})
	case missSkip:
		found := state.Pair{A: noLetter}
		for i := uint32(1); i < q.list.Len; i++ {
			letter := t.lists.At(q.list, i)
			if t.entry(uint32(t.channels[c].To), m.b, letter) != (entry{}) {
				found = state.Pair{A: letter, B: t.queue(c, t.lists.Remove(q.list, i), q.bits)}
				break
			}
		}
		t.skips.Put(q.serial, m.b, found)
	case missPurge:
		dead := t.nodes[t.channels[c].To].locals[m.b].dead
		var kept state.Seq
		var bits uint64
		for i := range q.list.Len {
			if letter := t.lists.At(q.list, i); t.letters[letter].bit&dead == 0 {
				kept, bits = t.lists.Append(kept, letter), bits|t.letters[letter].bit
			}
		}
		t.purges.Put(q.serial, m.b, state.Pair{A: t.queue(c, kept, bits), B: q.list.Len - kept.Len})
	}
}

// entry returns what a node does with a letter, running its rules if need be.
func (t *tables) entry(p, from, letter uint32) entry {
	if letter == noLetter {
		if t.nodes[p].locals[from].spontaneous.A == unknown {
			e := t.fire(p, from, noLetter, nil)
			t.nodes[p].locals[from].spontaneous = e
		}
		return t.nodes[p].locals[from].spontaneous
	}
	e, ok := t.entries.Get(from, letter)
	if !ok {
		e = t.fire(p, from, letter, []model.Letter[model.Message]{t.delivery(letter)})
		t.entries.Put(from, letter, e)
	}
	return e
}

func (t *tables) fire(p, from, input uint32, inbox []model.Letter[model.Message]) entry {
	outcomes, err := t.audit.Fire(t.machine, int(p), t.localText(p, from), inbox)
	if err != nil {
		t.faults = append(t.faults, err)
		return entry{A: uint32(len(t.faults))}
	}
	if len(outcomes) == 0 {
		return entry{}
	}
	if t.quotient != nil {
		taken := model.Send{Channel: -1}
		if input != noLetter {
			taken = t.message(input)
		}
		t.quotient.noteExits(p, t.localText(p, from), taken, outcomes)
	}
	e, harmless := entry{A: uint32(len(t.outcomes)), B: uint32(len(outcomes))}, false
	t.outcomes = state.Room(t.outcomes, len(outcomes))
	for alt := range outcomes {
		o := &outcomes[alt]
		next := t.local(p, o.Next)
		t.outcomes = append(t.outcomes, outcome{
			next: next, firstSend: uint32(len(t.sends)), sends: uint32(len(o.Sends)),
			node: p, from: from, input: input, alt: uint32(alt), consumes: len(inbox) > 0 && o.Consumes(),
		})
		t.sends = state.Room(t.sends, len(o.Sends))
		for _, s := range o.Sends {
			letter := t.letter(s)
			t.sends = append(t.sends, send{letter, uint32(s.Channel), t.letters[letter].bit})
		}
		harmless = harmless || !t.watch.hides(t.nodes[p].locals[from].sight, t.nodes[p].locals[next].sight)
		if o.Rule >= 0 {
			t.fired[o.Rule] = true
		}
		for _, rule := range o.Retried {
			t.fired[rule] = true
		}
	}
	t.outcomes[e.A].harmless = harmless
	return e
}
