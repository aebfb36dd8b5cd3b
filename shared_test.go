package recount_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/algorithms"
	"github.com/recount/recount/counterexamples"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

type cell = model.Cell[int]

// dropping has nodes go from 2 to what next returns. A node in 1 is stuck.
func dropping(next func() int, domain ...int) model.Shared[int] {
	return model.Shared[int]{
		Domain: func(model.Self) []int { return domain },
		Rules:  []model.Rule[cell]{model.When("drop", func(c *cell) bool { return c.S == 2 }, func(c *cell) { c.S = next() })},
	}
}

func zero() int { return 0 }

// once returns 1 at the second call, and else 0.
func once() func() int {
	calls := 0
	return func() int { calls++; return map[int]int{2: 1}[calls] }
}

var allZero = recount.Verify(props.Eventually("zero", props.Everywhere(func(c *cell) bool { return c.S == 0 })))

func TestImpureCodeThatIsCaughtOnceStaysCaught(t *testing.T) {
	shuffled, flicker, order := dropping(zero), once(), once()
	shuffled.Domain = func(model.Self) []int { return [][]int{{0, 2}, {2, 0}}[order()] }
	for want, c := range map[string]struct {
		system   model.System
		property recount.Option
	}{
		`rule "drop" of node 1 is impure`: {dropping(once(), 0, 2), allZero},
		"Domain of node 1 is impure":      {shuffled, allZero},
		"state number 0 twice":            {dropping(zero, 0, 0, 2), allZero},
		"asks of node 1 is impure":        {dropping(zero, 0, 2), recount.Verify(props.Eventually("p", props.Everywhere(func(*cell) bool { return flicker() == 0 })))},
	} {
		if _, err := recount.Check(t.Context(), c.system, topology.Ring(13), c.property); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestATraceFromAStartThatIsGoneIsImpossible(t *testing.T) {
	system := dropping(zero, 0, 1, 2)
	system.Starts = [][]int{{1, 1}}
	trace := recounttest.Violates(t, "zero", system, topology.Ring(2), allZero)
	system.Starts = [][]int{{2, 2}}
	_, _, err := recount.Replay(system, trace, allZero)
	if _, impossible := errors.AsType[*counterexamples.ImpossibleError](err); !impossible {
		t.Errorf("got %v", err)
	}
}

func TestLimitsOfBothEngines(t *testing.T) {
	for name, c := range map[string]struct {
		nodes   int
		options []recount.Option
	}{
		"max-memory": {8, []recount.Option{recount.Measure(props.Steps, props.Rounds), recount.MaxMemory(3e6)}},
		"max-states": {30, []recount.Option{recount.Daemon(model.Distributed), recount.Sample(1, 1)}},
	} {
		r, err := recount.Check(t.Context(), algorithms.Dijkstra, topology.Ring(c.nodes), c.options...)
		if err != nil || r.Verdict != props.Inconclusive || r.Limit != name {
			t.Errorf("%s: got %v, %v", name, r, err)
		}
	}
}

func TestAWideDomainIsLeftToTheSearch(t *testing.T) {
	domain := make([]int, 8000)
	for i := range domain {
		domain[i] = i
	}
	if r := recounttest.Check(t, dropping(zero, domain...), topology.Ring(1), recount.Verify(props.Eventually("quiet", props.Enabled(0)))); r.Engine != "explicit" {
		t.Errorf("got %v", r)
	}
}
