package recount_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

func TestEveryLimitIsInconclusiveAndNamesWhatGrows(t *testing.T) {
	counter := relay(nil, func(n *node) { n.S++; n.Send(0, 0) })
	flood := relay(func(*node) bool { return false }, nil)
	flood.Rules[0] = model.When("flood", func(n *node) bool { return n.ID == 1 }, func(n *node) { n.Send(0, 0) })
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	hurried, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	for _, c := range []struct {
		ctx         context.Context
		system      model.System
		option      recount.Option
		limit, says string
	}{
		{hurried, counter, recount.Workers(2), "timeout", "time limit"},
		{cancelled, counter, recount.Workers(2), "interrupt", "interrupted"},
		{t.Context(), counter, recount.MaxStates(5000), "max-states", "node 1 has had"},
		{t.Context(), flood, recount.MaxMemory(5 << 20), "max-memory", "the link from node 1 to node 2"},
	} {
		r, err := recount.Check(c.ctx, c.system, topology.Path(2), c.option)
		if err != nil || r.Verdict != props.Inconclusive || r.Limit != c.limit || !strings.Contains(r.Reason, c.says) {
			t.Errorf("%s: got %v, %v", c.limit, r, err)
		}
		for _, f := range r.Properties {
			if f.Verdict != props.Inconclusive {
				t.Errorf("%s: %s is %s", c.limit, f.Name, f.Verdict)
			}
		}
	}
}

func TestALoopIsFoundInASpaceWithoutEnd(t *testing.T) {
	restless := relay(nil, func(n *node) { n.S++; n.Send(0, 0) })
	restless.Rules = append(restless.Rules, model.When[node]("idle", nil, nil))
	r, err := recount.Check(t.Context(), restless, topology.Path(2), recount.Only("termination"))
	if err != nil || r.Verdict != props.Violated || r.Counterexample().LoopStart == nil {
		t.Errorf("got %v, %v", r, err)
	}
}
