package algorithms

import (
	"fmt"
	"slices"
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

// costsAndElects checks a system's claims, and then its messages and its winners,
// written as in "4..5 [1 2]".
func costsAndElects(t *testing.T, want string, system model.System, g topology.Graph, options ...recount.Option) {
	t.Helper()
	r := recounttest.Check(t, system, g, append(options, recount.Measure(props.Messages))...)
	if got := fmt.Sprint(r.Measures[props.Messages], r.Winners); got != want {
		t.Errorf("%s: messages and winners are %s, want %s", r.Instance, got, want)
	}
}

// alwaysElects checks the election and the printed bound on each network of a
// family, and that the only winner is the one that pick takes from the initiators.
func alwaysElects(t *testing.T, pick func([]int) int, a recount.Algorithm, family topology.Family) {
	t.Helper()
	if err := family.Err(); err != nil {
		t.Fatal(err)
	}
	for g := range family.All() {
		candidates := g.Initiators()
		if candidates == nil {
			candidates = g.IDs()
		}
		r := recounttest.Check(t, a, g, electionAnd("printed-bound"), recount.Workers(1))
		if want := pick(candidates); !slices.Equal(r.Winners, []int{want}) {
			t.Fatalf("%s: the winners are %v, want %d", r.Instance, r.Winners, want)
		}
	}
}

// electionAnd checks the five election properties and some that are on request.
func electionAnd(names ...string) recount.Option {
	for _, p := range props.Election() {
		names = append(names, p.Name())
	}
	return recount.Only(names...)
}

func TestExtinctionMessagesAndWinners(t *testing.T) {
	for _, c := range []struct {
		g              topology.Graph
		start, passive string
	}{
		{topology.Path(2), "5 [1]", "4..5 [1 2]"},
		{topology.Path(3), "12 [1]", "8..12 [1 2 3]"},
		{topology.Complete(3), "16..17 [1]", "12..17 [1 2 3]"},
		{topology.BiRing(4), "22..25 [1]", "16..25 [1 2 3 4]"},
		{topology.BiRing(4).WithInitiators(2, 4), "18..20 [2]", "16..20 [2 4]"},
	} {
		costsAndElects(t, c.start, Extinction, c.g)
		costsAndElects(t, c.passive, Extinction, c.g, recount.Set("late", "passive"))
	}
}

func TestExtinctionElectsTheLeastInitiatorWithinItsBound(t *testing.T) {
	for _, spec := range []string{"connected:2..3", "biring:2"} {
		alwaysElects(t, slices.Min, Extinction, topology.ParseFamily(spec).AllIDs().InitiatorSubsets())
	}
	alwaysElects(t, slices.Min, Extinction, topology.ParseFamily("trees:4").AllIDs())
}

func TestExtinctionHasAsManyStatesAsItsSpinTwin(t *testing.T) {
	r := recounttest.Check(t, Extinction, topology.BiRing(5).Descending(), recount.Set("late", "passive"), recount.Unreduced())
	if r.States.Int64() != 36126 {
		t.Errorf("%d states, want 36126", r.States)
	}
}

func TestExtinctionNeedsDistinctIDs(t *testing.T) {
	recounttest.Violates(t, "unique-leader", Extinction, topology.Path(2).WithIDs(1, 1))
}
