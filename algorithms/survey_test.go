package algorithms

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/counterexamples"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

// surveyCost checks an election, and that it sends so many messages: "7" or "6..9".
func surveyCost(t *testing.T, want string, system model.System, g topology.Graph, options ...recount.Option) recount.Result {
	t.Helper()
	r := recounttest.Check(t, system, g, append(options, recount.Measure(props.Messages))...)
	if got := r.Measures[props.Messages].String(); got != want {
		t.Errorf("%v: %s messages, want %s", g, got, want)
	}
	return r
}

// surveyCosts is surveyCost over a family.
func surveyCosts(t *testing.T, want string, system model.System, f topology.Family, options ...recount.Option) recount.SweepResult {
	t.Helper()
	r := recounttest.Sweep(t, system, f, append(options, recount.Measure(props.Messages))...)
	if got := r.Measures[props.Messages].String(); got != want {
		t.Errorf("%d nodes: %s messages, want %s", r.Sizes[0].Nodes, got, want)
	}
	return r
}

// surveyOrders returns a kind of network of n nodes, with its ids in every order.
func surveyOrders(kind string, n int) topology.Family {
	return topology.ParseFamily(fmt.Sprintf("%s:%d", kind, n)).AllIDs()
}

// surveyCycles is surveyOrders for a network that looks the same from every node,
// so that id 1 may stay at position 0.
func surveyCycles(kind string, n int) topology.Family {
	return topology.Of(slices.DeleteFunc(slices.Collect(surveyOrders(kind, n).All()), func(g topology.Graph) bool { return g.ID(0) != 1 })...)
}

func surveyWinners(t *testing.T, got []int, want ...int) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("the winners are %v, want %v", got, want)
	}
}

// surveyFault checks that a property is violated, in these words. With -v it shows the run.
func surveyFault(t *testing.T, property, problem string, system model.System, g topology.Graph, options ...recount.Option) *counterexamples.Trace {
	t.Helper()
	trace := recounttest.Violates(t, property, system, g, options...)
	t.Log(trace)
	if !strings.Contains(trace.Summary, problem) {
		t.Errorf("%v: the run does not end with %q", g, problem)
	}
	return trace
}

// surveyFailures returns how many of a family's networks violate a property.
func surveyFailures(t *testing.T, system model.System, f topology.Family, options ...recount.Option) int {
	t.Helper()
	r, err := recount.Sweep(t.Context(), system, f, append(options, recount.KeepGoing())...)
	if err != nil || r.Undecided > 0 {
		t.Fatalf("no verdict: %v\n%v", err, r)
	}
	return int(r.Violations)
}

// surveySent returns the messages that a trace sends.
func surveySent(trace *counterexamples.Trace) (sent int) {
	for _, step := range trace.Steps {
		sent += len(step[0].Sends)
	}
	return sent
}

// surveyOneRun follows one schedule, on a network too large to search. It returns
// the messages sent, and whether the run ends with none left and all nodes agreed.
func surveyOneRun(t *testing.T, system model.System, g topology.Graph) (sent int, clean bool) {
	t.Helper()
	m, err := system.Bind(g)
	if err != nil {
		t.Fatal(err)
	}
	c, err := model.Start(m, nil)
	for moved := true; moved && err == nil; {
		moved = false
		for pos := 0; pos < g.N() && err == nil; pos++ {
			var moves []model.Move
			if moves, err = model.MovesOf(m, c, pos); len(moves) > 0 {
				c.Apply(m, moves[:1])
				sent, moved = sent+len(moves[0].Sends), true
			}
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	leader := m.Status(c.Nodes[0]).Leader
	return sent, leader != 0 && !c.InFlight() && !slices.ContainsFunc(c.Nodes, func(s model.Local) bool {
		return m.Status(s).Leader != leader || len(m.Inspect(s).Aside) > 0
	})
}

// surveyRepeatedIDs checks that every variant gives a verdict on each of the
// networks, with any initiators and the ids 1 and 2 in any pattern, and that equal
// ids break the election.
func surveyRepeatedIDs(t *testing.T, a recount.Algorithm, networks string) {
	t.Helper()
	for g := range topology.ParseFamily(networks).All() {
		var patterns []topology.Graph
		for pattern := range 1 << g.N() {
			ids := make([]int, g.N())
			for pos := range ids {
				ids[pos] = 1 + pattern>>pos&1
			}
			patterns = append(patterns, g.WithIDs(ids...), g.WithIDs(ids...).WithInitiators(ids[0]))
		}
		for _, v := range append([]recount.Version{{Name: recount.Working}}, a.Variants...) {
			if surveyFailures(t, a, topology.Of(patterns...), recount.Variant(v.Name)) == 0 {
				t.Errorf("variant %s on %v elects a leader among equal ids", v.Name, g)
			}
		}
	}
}
