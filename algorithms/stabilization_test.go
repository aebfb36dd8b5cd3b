package algorithms

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/recount/recount"
	"github.com/recount/recount/counterexamples"
	"github.com/recount/recount/explore"
	"github.com/recount/recount/internal/seeded"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

var (
	stabilizationEngines = map[string]recount.Option{
		"explicit": recount.Unreduced(),
		"diagrams": recount.Engine(explore.Options{Eager: true}),
	}
	stabilizationDaemons  = []model.Daemon{model.Central, model.Distributed, model.Synchronous}
	stabilizationMeasures = recount.Measure(props.Steps, props.Moves, props.Rounds)
)

// stabilizationWorst returns the worst steps, moves and rounds as "3/8/3", or else
// how the instance fails: it "diverges" in a loop, or "halts". Both engines must say the same.
func stabilizationWorst(t *testing.T, system model.System, g topology.Graph, options ...recount.Option) (worst string) {
	t.Helper()
	var all []string
	for name, engine := range stabilizationEngines {
		r, err := recount.Check(t.Context(), system, g, append(options, engine, stabilizationMeasures, recount.Extremes())...)
		if err != nil || r.Engine != name || r.Finding("closure").Verdict != props.Holds {
			t.Fatalf("wanted closure from the engine %q, and got from %q: %v\n%v", name, r.Engine, err, r)
		}
		steps, moves := r.Measures[props.Steps], r.Measures[props.Moves]
		switch trace := r.Finding("convergence").Trace; {
		case r.Holds():
			worst = fmt.Sprintf("%v/%v/%v", steps.Max, moves.Max, r.Measures[props.Rounds].Max)
			if len(steps.MaxRun.Steps) != int(steps.Max) || len(slices.Concat(moves.MaxRun.Steps...)) != int(moves.Max) {
				t.Errorf("%s: the worst runs do not attain %s:\n%v\n%v", name, worst, steps.MaxRun, moves.MaxRun)
			}
		case trace == nil:
			t.Fatalf("%s: %v", name, r)
		case trace.LoopStart != nil:
			worst = "diverges"
		default:
			worst = "halts"
		}
		all = append(all, fmt.Sprint(worst, r.States, r.Transitions, r.Measures, r.NeverFired))
	}
	if all[0] != all[1] {
		t.Errorf("%v: the engines disagree:\n%s\n%s", g, all[0], all[1])
	}
	return worst
}

// stabilizationTable checks rows of a network and then its stabilizationWorst under the
// central, the distributed and the synchronous daemon. What diverges must do so fairly too.
func stabilizationTable(t *testing.T, system model.System, table string, options ...recount.Option) {
	t.Helper()
	for row := range strings.Lines(strings.TrimSpace(table)) {
		cells := strings.Fields(row)
		for i, daemon := range stabilizationDaemons {
			t.Run(cells[0]+"/"+string(daemon), func(t *testing.T) {
				t.Parallel()
				g, options := topology.Parse(cells[0]), append(slices.Clip(options), recount.Daemon(daemon))
				if got := stabilizationWorst(t, system, g, options...); got != cells[i+1] {
					t.Errorf("got %s, want %s", got, cells[i+1])
				} else if got == "diverges" {
					recounttest.Violates(t, "convergence", system, g, append(options, recount.Fairness(model.Weak))...)
				}
			})
		}
	}
}

// stabilizationSteps returns the most steps that a run takes to stabilize.
func stabilizationSteps(t recounttest.TB, system model.System, g topology.Graph, options ...recount.Option) int {
	t.Helper()
	return int(recounttest.Check(t, system, g, append(options, recount.Measure(props.Steps))...).Measures[props.Steps].Max)
}

// stabilizationLegitimate counts the configurations that are legitimate from the start.
func stabilizationLegitimate(t *testing.T, system model.System, g topology.Graph, options ...recount.Option) int {
	t.Helper()
	m, err := recount.Bind(system, g, options...)
	if err != nil {
		t.Fatal(err)
	}
	var count func(start []int) int
	count = func(start []int) (legitimate int) {
		if len(start) < g.N() {
			for i := range m.Traits().Starts.Domains[len(start)] {
				legitimate += count(append(start, i))
			}
			return legitimate
		}
		r, err := recount.Check(t.Context(), system, g, append(options, recount.From(start), recount.Measure(props.Steps))...)
		if err != nil {
			t.Fatal(err)
		} else if r.Holds() && r.Measures[props.Steps].Max == 0 {
			return 1
		}
		return 0
	}
	return count(nil)
}

// stabilizationFromAnywhere checks every run from random starts under one of some
// daemons, and passes each result on, with its measures and their worst runs.
func stabilizationFromAnywhere(t *testing.T, a recount.Algorithm, networks recounttest.Networks, daemons []model.Daemon, then func(*rapid.T, topology.Graph, recount.Result), options ...recount.Option) {
	t.Helper()
	seeded.Check(t, 8, func(t *rapid.T) {
		g := networks.Draw(t, "network")
		start := recounttest.Configurations(a, g, options...).Draw(t, "start")
		daemon := rapid.SampledFrom(daemons).Draw(t, "daemon")
		r := recounttest.Check(t, a, g, append(options, recount.From(start), recount.Daemon(daemon), stabilizationMeasures, recount.Extremes())...)
		if then != nil {
			then(t, g, r)
		}
	})
}

// stabilizationNumbers returns a configuration whose states are numbers.
func stabilizationNumbers(t recounttest.TB, nodes []counterexamples.NodeState) (numbers []int) {
	t.Helper()
	for _, node := range nodes {
		number, err := strconv.Atoi(node.State)
		if err != nil {
			t.Fatalf("%v", err)
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// stabilizationLoopsThrough checks that a run from a configuration comes back to it, and never stabilizes.
func stabilizationLoopsThrough(t *testing.T, start []int, system model.System, g topology.Graph, options ...recount.Option) {
	t.Helper()
	trace := recounttest.Violates(t, "convergence", system, g, append(options, recount.From(start))...)
	if trace.LoopStart == nil || !slices.Equal(stabilizationNumbers(t, trace.Final), start) {
		t.Errorf("the run does not loop through %v:\n%v", start, trace)
	}
}

// stabilizationMeans checks that the legitimate configurations of a silent algorithm
// are just the silent ones that meet a second condition.
func stabilizationMeans(t *testing.T, a recount.Algorithm, g topology.Graph, other props.Condition) {
	t.Helper()
	claims, _, err := a.Properties(g)
	if err != nil {
		t.Fatal(err)
	}
	own := *claims[slices.IndexFunc(claims, func(p props.Property) bool { return p.Legitimacy() != nil })].Legitimacy()
	stop := props.Enabled(0) // where nothing follows, to lead to a condition is to meet it
	recounttest.Check(t, a, g, recount.Only("silence", "sound", "complete"),
		recount.Verify(props.LeadsTo("sound", own, other), props.LeadsTo("complete", other.And(stop), own)))
}

// stabilizationRefuses checks the words in which an instance is refused.
func stabilizationRefuses(t *testing.T, want string, a recount.Algorithm, network string, options ...recount.Option) {
	t.Helper()
	if _, err := recount.Bind(a, topology.Parse(network), options...); err == nil || err.Error() != want {
		t.Errorf("%s: got %v, want %s", network, err, want)
	}
}
