package counterexamples

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/recount/recount/model"
	"github.com/recount/recount/state"
)

// A narrator puts a machine's steps and states into words.
type narrator struct {
	model.Machine
	names    []string
	position map[string]int
}

func newNarrator(m model.Machine) *narrator {
	n := &narrator{Machine: m, position: map[string]int{}}
	for pos := range m.Traits().Graph.N() {
		n.names = append(n.names, m.Traits().Graph.Name(pos))
		n.position[n.names[pos]] = pos
	}
	return n
}

// identify returns the moves of a step, with only what tells it from the others.
func (n *narrator) identify(step model.Step) []Move {
	t := n.Traits()
	moves := make([]Move, len(step))
	for i := range step {
		m := &step[i]
		moves[i] = Move{Node: t.Graph.ID(m.Pos), Rule: t.RuleName(m.Rule), Choices: m.Choices}
		if strings.Contains(n.names[m.Pos], "@") {
			moves[i].Position = &m.Pos
		}
		if len(m.Inbox) > 0 && !t.Lockstep && t.Daemon == "" {
			moves[i].Link = &m.Inbox[0].From
		}
		for _, rule := range m.Retried {
			moves[i].Retried = append(moves[i].Retried, t.RuleName(rule))
		}
	}
	return moves
}

// tell returns the moves of a step from c, in full.
func (n *narrator) tell(c model.Config, step model.Step) []Move {
	moves := n.identify(step)
	for i := range step {
		m, told := &step[i], &moves[i]
		before, after := n.Inspect(c.Nodes[m.Pos]), n.Inspect(m.Next)
		if n.Traits().Daemon == "" {
			told.Takes = n.received(m.Pos, m.Inbox)
		}
		left := after.Aside
		for _, letter := range before.Aside { // those that it took from its store
			if len(left) > 0 && left[0] == letter {
				left = left[1:]
			} else {
				told.Takes = append(told.Takes, n.received(m.Pos, []model.Letter[model.Message]{letter})...)
			}
		}
		for _, send := range m.Sends {
			to := n.Traits().Graph.Channels()[send.Channel].To
			told.Sends = append(told.Sends, Mail{n.names[to], state.Format(n.Read(send.Msg))})
		}
		told.Changes = changes(before.State, after.State, n.stateOf(m.Pos))
		told.Roused, told.Halts = before.Asleep && len(m.Inbox) > 0, after.Halted
	}
	return moves
}

func (n *narrator) received(pos int, letters []model.Letter[model.Message]) (mail []Mail) {
	for _, l := range letters {
		from, _, _ := n.Traits().Graph.Across(pos, l.From)
		mail = append(mail, Mail{n.names[from], state.Format(n.Read(l.Msg))})
	}
	return mail
}

// stateOf returns a function that shows part of a node's state, with where its links lead.
func (n *narrator) stateOf(pos int) func(reflect.Value) string {
	links := func(v reflect.Value) (string, bool) {
		if v.Type() != reflect.TypeFor[model.Link]() {
			return "", false
		}
		l := model.Link(v.Int())
		if far, _, ok := n.Traits().Graph.Across(pos, l); ok {
			return fmt.Sprintf("link %d (node %s)", l, n.names[far]), true
		}
		return "none", l == model.None
	}
	return func(v reflect.Value) string {
		if !v.IsValid() {
			return "(absent)"
		}
		return state.FormatWith(v, links)
	}
}

func (n *narrator) describe(c model.Config) []NodeState {
	nodes := make([]NodeState, len(c.Nodes))
	for pos, s := range c.Nodes {
		snap := n.Inspect(s)
		nodes[pos] = NodeState{
			Node: n.names[pos], State: n.stateOf(pos)(snap.State), Asleep: snap.Asleep, Halted: snap.Halted, Aside: n.received(pos, snap.Aside),
		}
	}
	for i, channel := range n.Traits().Graph.Channels() {
		for _, msg := range c.Queues[i] {
			to := &nodes[channel.To]
			to.Waiting = append(to.Waiting, Mail{n.names[channel.From], state.Format(n.Read(msg))})
		}
	}
	return nodes
}

func (n *narrator) describeStart(c model.Config) []NodeState {
	nodes := n.describe(c)
	for pos, i := range n.Traits().Starts.Index(c.Nodes) {
		nodes[pos].Index = i
	}
	return nodes
}

// A reporter collects go-cmp's differences.
type reporter struct {
	path    cmp.Path
	show    func(reflect.Value) string
	changes []Change
}

func changes(before, after reflect.Value, show func(reflect.Value) string) []Change {
	r := reporter{show: show}
	cmp.Equal(before.Interface(), after.Interface(), cmp.Reporter(&r), cmp.Exporter(func(reflect.Type) bool { return true }))
	return slices.Compact(r.changes)
}

func (r *reporter) PushStep(step cmp.PathStep) { r.path = append(r.path, step) }
func (r *reporter) PopStep()                   { r.path = r.path[:len(r.path)-1] }

// Report notes a difference. It reports a whole slice, since go-cmp would tell a
// changed element as one removed and another inserted, and a whole value that
// has its own way to be printed.
func (r *reporter) Report(result cmp.Result) {
	if result.Equal() {
		return
	}
	field, last := "", r.path[0]
descend:
	for _, step := range r.path[1:] {
		if reflect.PointerTo(last.Type()).Implements(reflect.TypeFor[fmt.Stringer]()) && field != "" {
			break
		}
		switch step := step.(type) {
		case cmp.SliceIndex:
			break descend
		case cmp.StructField:
			if !state.Inline(last.Type().Field(step.Index())) {
				field += "." + step.Name()
			}
		case cmp.MapIndex:
			field += "[" + state.Format(step.Key()) + "]"
		}
		last = step
	}
	from, to := last.Values()
	if change := (Change{strings.TrimPrefix(field, "."), r.show(from), r.show(to)}); change.From != change.To {
		r.changes = append(r.changes, change)
	}
}
