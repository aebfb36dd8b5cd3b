package props_test

import (
	first "cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/recount/recount/counterexamples"
	"github.com/recount/recount/explore"
	"github.com/recount/recount/internal/arbitrary"
	"github.com/recount/recount/internal/naive"
	"github.com/recount/recount/internal/seeded"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
)

type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// A trial holds every path through the engine to the naive checker's answers.
type trial struct {
	tester
	space    *naive.Space
	claims   []claim
	measures []props.Measure
	seen     map[string]int // counts what happened, to show that the trials are not tame
}

// terrible is a hash with two values.
func terrible(key []byte) uint64 { return uint64(key[0] & 1) }

func (t trial) run(workers int) {
	t.Helper()
	for _, opts := range []explore.Options{{Unreduced: true}, {}, {Eager: true}} {
		opts.Workers, opts.Thorough = 1, 1
		alone := t.check(opts)
		if !opts.Eager && !opts.Unreduced {
			continue
		}
		opts.Workers, opts.Eager = workers, true
		if len(t.space.States) < 300 {
			opts.Hash = terrible
		}
		if diff := cmp.Diff(alone, t.check(opts)); diff != "" {
			t.Fatalf("%+v: the output depends on the workers or the hash:\n%s", opts, diff)
		}
	}
}

// check returns all that a check outputs.
func (t trial) check(opts explore.Options) string {
	t.Helper()
	plan := props.Plan{Measures: t.measures, Extremes: true, Options: opts}
	for _, c := range t.claims {
		plan.Properties = append(plan.Properties, c.Property)
	}
	r, err := props.Check(context.Background(), t.space.Machine, plan)
	_, faulty := errors.AsType[*props.ModelError](err)
	switch {
	case t.space.Fault != nil && faulty:
		t.seen["fault"]++
		return err.Error()
	case t.space.Fault != nil && (r.Verdict != props.Violated || r.Complete):
		t.Fatalf("%+v: missed the fault %v: got %+v, %v", opts, t.space.Fault, r, err)
	case err != nil:
		t.Fatalf("%+v: %v", opts, err)
	case t.space.Fault == nil:
		t.compare(opts, r)
	}
	output, err := json.Marshal(r)
	if err != nil {
		t.Fatalf("%v", err)
	}
	for _, m := range t.measures {
		output = fmt.Appendln(output, r.Measures[m].MinRun, r.Measures[m].MaxRun)
	}
	return string(output)
}

func (t trial) compare(opts explore.Options, r props.Report) {
	t.Helper()
	s := t.space
	same := func(what string, diff string) {
		t.Helper()
		if diff != "" {
			t.Fatalf("%+v: %s (-naive +engine):\n%s\nreductions: %v", opts, what, diff, r.Reductions)
		}
	}
	for _, c := range t.claims {
		want, nearest := c.verdict(s)
		f := r.Finding(c.Name())
		same(c.Name(), cmp.Diff(want, f.Verdict))
		t.seen[fmt.Sprint(c.Name(), " ", want)]++
		if run := first.Or(f.Trace, f.Example); nearest >= 0 && (opts.Unreduced || !c.sometimes) {
			same("the length of the run for "+c.Name(), cmp.Diff(nearest, len(run.Steps)))
		}
	}
	if !r.Complete {
		if r.Verdict != props.Violated || len(t.measures) > 0 {
			t.Fatalf("%+v: stopped early for no reason: %+v", opts, r)
		}
		return
	}
	same("measures", cmp.Diff(measured(s, t.measures), r.Measures, cmpopts.IgnoreFields(props.Range{}, "MinRun", "MaxRun")))
	same("winners", cmp.Diff(winners(s), r.Winners))
	same("rules that never fired", cmp.Diff(neverFired(s), r.NeverFired))
	for m, extremes := range r.Measures {
		for amount, run := range map[props.Amount]*counterexamples.Trace{extremes.Min: extremes.MinRun, extremes.Max: extremes.MaxRun} {
			if amount != props.Unbounded && (m == props.Messages || m == props.Steps) {
				same(fmt.Sprint("the cost of a run with extreme ", m), cmp.Diff(int(amount), costOf(run, m)))
			}
		}
	}
	if opts.Unreduced {
		same("states and transitions", cmp.Diff([]int64{int64(len(s.States)), s.Transitions()}, []int64{int64(r.States), r.Transitions}))
	}
	for _, reduction := range r.Reductions {
		if reduction.Used && r.States < len(s.States) {
			t.seen[reduction.Name]++
			if s.Machine.Traits().Overtakes {
				t.seen[reduction.Name+" with overtaking"]++
			}
		}
	}
}

func costOf(run *counterexamples.Trace, m props.Measure) (n int) {
	if m == props.Steps {
		return len(run.Steps)
	}
	for _, move := range slices.Concat(run.Steps...) {
		n += len(move.Sends)
	}
	return n
}

// custom returns one property of each kind that users can write, each about one
// combination of two nodes' colours.
func custom(m model.Machine, r arbitrary.Recipe, dice *rand.Rand) []claim {
	n := m.Traits().Graph.N()
	pattern := func() (func([]props.At[int]) bool, func(naive.State) bool) {
		p, q, a, b := dice.IntN(n), dice.IntN(n), dice.IntN(3), dice.IntN(3)
		colour := func(s naive.State, pos int) int { return r.Colour(model.StateOf[arbitrary.State](m, s.Nodes[pos])) }
		return func(nodes []props.At[int]) bool { return nodes[p].V != a || nodes[q].V != b },
			func(s naive.State) bool { return colour(s, p) == a && colour(s, q) == b }
	}
	always, anywhere := pattern()
	finally, atEnd := pattern()
	never, somewhere := pattern()
	bad := arbitrary.State{Pos: dice.IntN(n), Phase: dice.IntN(r.Phases), Junk: dice.IntN(3)}
	return []claim{
		{Property: props.Invariant("invariant", r.Colour, always), sought: anywhere},
		{Property: props.AtEnd("at-end", r.Colour, finally), sought: func(s naive.State) bool { return s.IsEnd() && atEnd(s) }},
		{Property: props.Sometimes("sometimes", r.Colour, func(nodes []props.At[int]) bool { return !never(nodes) }), sought: somewhere, sometimes: true},
		{
			Property: props.EachNode("each-node", func(_ model.Self, s arbitrary.State) bool { return s != bad }),
			sought:   func(s naive.State) bool { return model.StateOf[arbitrary.State](m, s.Nodes[bad.Pos]) == bad },
		},
		messageBound(dice.IntN(12)),
	}
}

func TestRandomProtocolsAgreeWithTheNaiveChecker(t *testing.T) {
	seen := map[string]int{}
	seeded.Check(t, 4000, func(t *rapid.T) {
		recipe, g := arbitrary.Recipes.Draw(t, "recipe"), arbitrary.Networks.Draw(t, "network")
		m, err := recipe.System().Bind(g)
		if err != nil {
			t.Fatal(err)
		}
		space, err := naive.Explore(m, 1500)
		if err != nil {
			t.Skip(err)
		}
		// What may be reduced depends on what is asked, so ask for little as often as for much.
		dice := rand.New(rand.NewPCG(recipe.Seed, 0))
		asked := []int{1, 1, 2, 3, 10}[dice.IntN(5)]
		all := append(election(m), custom(m, recipe, dice)...)
		dice.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		measures := slices.DeleteFunc(props.Measures(), func(m props.Measure) bool {
			return dice.IntN(3) > 0 || m == props.Time && len(space.States) > 200
		})
		trial{t, space, all[:asked], measures, seen}.run(2 + dice.IntN(7))
	})
	expected := []string{"fault"}
	for _, name := range []string{"persistent-sets", "dead-messages", "merged-states"} {
		expected = append(expected, name, name+" with overtaking")
	}
	for _, name := range []string{"unique-leader", "termination", "elected", "agreement", "no-leftovers", "invariant", "at-end", "sometimes", "each-node", "bound"} {
		expected = append(expected, name+" holds", name+" violated")
	}
	for _, event := range expected {
		if seen[event] == 0 {
			t.Errorf("no random protocol had %q", event)
		}
	}
	for _, event := range slices.Sorted(maps.Keys(seen)) {
		t.Logf("%8d %s", seen[event], event)
	}
}
