// Package props states what an algorithm should do, and checks it.
//
//   - [Election] is the five properties of a leader election.
//   - [Invariant], [EachNode], [AtEnd] and [Sometimes] make properties of your own,
//     and [MessageBound] limits the cost.
//   - A [Measure] is a quantity whose extremes over all runs are wanted.
//
// Programs check them with recount.Check, which calls [Check].
package props

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/recount/recount/explore"
	"github.com/recount/recount/internal/words"
	"github.com/recount/recount/model"
	"github.com/recount/recount/state"
)

// A Property is a named claim about all the runs of an algorithm.
type Property struct {
	name, doc string
	kind      kind
	bind      func(name string, m model.Machine) (*condition, error) // unless it is about cycles or costs
	bound     int
}

type kind int

const (
	invariant kind = iota
	atEnd
	sometimes
	termination
	messageBound
)

// Name returns the property's name.
func (p Property) Name() string { return p.name }

// Doc returns the claim in words.
func (p Property) Doc() string { return p.doc }

// Meaning returns the property with a sentence that says what it claims, for the
// describe command and for the end of its counterexamples.
func (p Property) Meaning(sentence string) Property {
	p.doc = sentence
	return p
}

// At is one node, as a property sees it.
type At[V any] struct {
	model.Self
	V V // the view of its state
}

// Invariant claims that ok holds in every reachable configuration. It sees the
// nodes, by position, through view, which returns plain data.
//
// Show no more than ok needs: view runs once for each local state and ok once for
// each combination of views, and a step that keeps its view can be reordered.
func Invariant[S, V any](name string, view func(S) V, ok func(nodes []At[V]) bool) Property {
	return Property{name: name, kind: invariant, bind: custom(anywhere(view), ok, false)}
}

// AtEnd claims that ok holds wherever no step is possible. It sees the nodes as
// an [Invariant] does.
func AtEnd[S, V any](name string, view func(S) V, ok func(nodes []At[V]) bool) Property {
	return Property{name: name, kind: atEnd, bind: custom(anywhere(view), ok, false)}
}

// Sometimes claims that ok holds in some reachable configuration. It sees the
// nodes as an [Invariant] does.
func Sometimes[S, V any](name string, view func(S) V, ok func(nodes []At[V]) bool) Property {
	return Property{name: name, kind: sometimes, bind: custom(anywhere(view), ok, true)}
}

// EachNode claims that ok holds of every state that any node can reach. It is an
// [Invariant] that costs the reductions nothing.
func EachNode[S any](name string, ok func(self model.Self, s S) bool) Property {
	return Property{name: name, kind: invariant, bind: func(name string, m model.Machine) (*condition, error) {
		c, err := newCondition(name, m, typed(m, ok), func(nodes []At[bool], _ bool) string {
			if bad := who(m, nodes, func(fine bool) bool { return !fine }); len(bad) > 0 {
				return "it is false of " + list(bad)
			}
			return ""
		})
		if err == nil {
			// Reductions keep every local state reachable, and one is enough.
			c.view.Harmless = func(string, string) bool { return true }
			err = wants[S](name, m)
		}
		return c, err
	}}
}

// MessageBound claims that no run sends more than so many messages. Its
// counterexample is the costliest run.
func MessageBound(name string, most int) Property {
	return Property{name: name, doc: "no run sends more than " + words.Count(most, "message"), kind: messageBound, bound: most}
}

func anywhere[S, V any](view func(S) V) func(model.Self, S) V {
	return func(_ model.Self, s S) V { return view(s) }
}

func typed[S, V any](m model.Machine, view func(model.Self, S) V) func(int, model.Local) V {
	return func(pos int, s model.Local) V {
		return view(model.SelfAt(&m.Traits().Graph, pos), model.StateOf[S](m, s))
	}
}

func wants[S any](name string, m model.Machine) error {
	if have, want := m.Traits().State, reflect.TypeFor[S](); have != want {
		return fmt.Errorf("property %q looks at a state of type %v, but the algorithm's is %v: change its view", name, want, have)
	}
	return nil
}

// custom returns the condition that a user's ok gives the sought answer.
func custom[S, V any](view func(model.Self, S) V, ok func([]At[V]) bool, sought bool) func(string, model.Machine) (*condition, error) {
	return func(name string, m model.Machine) (*condition, error) {
		if err := wants[S](name, m); err != nil {
			return nil, err
		}
		return newCondition(name, m, typed(m, view), func(nodes []At[V], _ bool) string {
			if ok(nodes) != sought {
				return ""
			}
			seen := make([]string, len(nodes))
			for i, n := range nodes {
				seen[i] = fmt.Sprintf("node %s shows %s", m.Traits().Graph.Name(n.Pos), state.Format(reflect.ValueOf(n.V)))
			}
			return fmt.Sprintf("it is %t where %s", sought, strings.Join(seen, ", "))
		})
	}
}

// A condition is a kind of configuration that a property looks for.
type condition struct {
	view *explore.View
	// met says in words how the views meet the condition, or "" if they do not.
	// Its error is a fault in the property's code.
	met func(views []string, inFlight bool) (string, error)
}

// An encoded view starts with one of these.
const (
	viewValue = "v"
	viewFault = "!" // followed by the problem
)

func newCondition[V any](name string, m model.Machine, view func(int, model.Local) V, met func([]At[V], bool) string) (*condition, error) {
	codec, err := state.NewCodec[V]("view")
	if err != nil {
		return nil, fmt.Errorf("property %q: %w", name, err)
	}
	var buffer []byte
	var value V
	of := func(pos int, s model.Local) (text string) {
		defer func() {
			if p := recover(); p != nil {
				text = viewFault + model.Recovered("", p).Problem
			}
		}()
		value = view(pos, s)
		if buffer, err = codec.Append(append(buffer[:0], viewValue...), &value); err != nil {
			return viewFault + "returns what is not data: " + err.Error()
		}
		return string(buffer)
	}
	return &condition{&explore.View{Of: of}, func(views []string, inFlight bool) (how string, err error) {
		defer func() {
			if p := recover(); p != nil {
				err = model.Recovered(fmt.Sprintf("property %q", name), p)
			}
		}()
		g := &m.Traits().Graph
		nodes := make([]At[V], len(views))
		for pos, text := range views {
			if problem, failed := strings.CutPrefix(text, viewFault); failed {
				return "", &model.Fault{Culprit: fmt.Sprintf("what property %q asks of node %s", name, g.Name(pos)), Problem: problem}
			}
			nodes[pos].Self = model.SelfAt(g, pos)
			codec.Decode(text[len(viewValue):], &nodes[pos].V)
		}
		return met(nodes, inFlight), nil
	}}, nil
}

// goal returns the states that meet the condition, or in which it is faulty.
func (c *condition) goal(atEnd bool) explore.Goal {
	return explore.Goal{View: c.view, AtEnd: atEnd, Reached: func(views []string, inFlight bool) bool {
		how, err := c.met(views, inFlight)
		return how != "" || err != nil
	}}
}

// in is met for a configuration of the plain interpreter.
func (c *condition) in(config model.Config) (string, error) {
	views := make([]string, len(config.Nodes))
	for pos, s := range config.Nodes {
		views[pos] = c.view.Of(pos, s)
	}
	return c.met(views, config.InFlight())
}

// who returns the names of the nodes whose views pass a test.
func who[V any](m model.Machine, nodes []At[V], test func(V) bool) (names []string) {
	for _, n := range nodes {
		if test(n.V) {
			names = append(names, m.Traits().Graph.Name(n.Pos))
		}
	}
	return names
}

// list returns "node 1", or "nodes 1, 2 and 3".
func list(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return "node " + names[0]
	}
	return "nodes " + strings.Join(names[:last], ", ") + " and " + names[last]
}
