package props

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/recount/recount/counterexamples"
	"github.com/recount/recount/explore"
	"github.com/recount/recount/model"
)

// A Plan says what to check, and how.
type Plan struct {
	Properties []Property
	Measures   []Measure
	Extremes   bool // also find the runs that attain the measures' extremes
	explore.Options
}

// smallSearch is a number of states that takes no time to speak of. A search goes
// on past a violation for so long, to settle the other properties too.
const smallSearch = 100_000

// Check explores a machine and judges it. Its error is a [*ModelError], or says
// what is wrong with the plan.
func Check(ctx context.Context, m model.Machine, plan Plan) (Report, error) {
	c := &checker{Plan: plan, ctx: ctx, machine: m}
	report, err := c.check()
	_, faulty := errors.AsType[*ModelError](err)
	reduced := slices.ContainsFunc(report.Reductions, func(r explore.Reduction) bool { return r.Used })
	if !reduced || plan.Eager || !faulty && report.Counterexample() == nil {
		return report, err
	}

	// A reduced search may take a long way round. Where it is cheap, look for the shortest.
	again := &checker{Plan: Plan{Options: plan.Options}, ctx: ctx, machine: m}
	again.Unreduced, again.Progress = true, nil
	if plan.MaxStates == 0 || plan.MaxStates > smallSearch {
		again.MaxStates = smallSearch
	}
	for _, p := range plan.Properties {
		if faulty || p.kind != messageBound && report.Finding(p.name).Trace != nil {
			again.Properties = append(again.Properties, p)
		}
	}
	if len(again.Properties) == 0 {
		return report, err
	}
	plain, plainErr := again.check()
	if faulty && (plainErr != nil || plain.Verdict == Violated) {
		return plain, plainErr
	}
	for i, f := range report.Properties {
		if shorter := plain.Finding(f.Name); shorter.Trace != nil {
			report.Properties[i] = shorter
		}
	}
	return report, err
}

// A checker makes one search, and reads a report off it.
type checker struct {
	Plan
	ctx     context.Context
	machine model.Machine
	goalOf  []int      // by property; -1 if it has no goal
	leaders *condition // notes the winners; nil if the algorithm elects nobody
	graph   *explore.Graph
	report  Report
	winners map[int]bool

	watched   *explore.Graph // the pass under way
	lookAgain int            // at how many of its states to look for a cycle
}

func (c *checker) query() (q explore.Query, err error) {
	if len(c.Properties)+len(c.Measures) == 0 {
		return q, errors.New("there is nothing to check: give the algorithm a Status function, or give a property or a measure")
	}
	for i, p := range c.Properties {
		if p.name == "" || slices.ContainsFunc(c.Properties[:i], func(o Property) bool { return o.name == p.name }) {
			return q, fmt.Errorf("property %d is named %q: give each property a name of its own", i+1, p.name)
		}
		if c.goalOf = append(c.goalOf, -1); p.bind != nil {
			condition, err := p.bind(p.name, c.machine)
			if err != nil {
				return q, err
			}
			c.goalOf[i], q.Goals = len(q.Goals), append(q.Goals, condition.goal(p.kind == atEnd))
		}
	}
	for _, m := range c.Measures {
		if err := m.valid(); err != nil {
			return q, err
		}
	}
	if c.winners = map[int]bool{}; c.machine.Traits().Elects {
		c.leaders, err = leading("winners", c.machine, func(nodes []At[bool], _ bool) string {
			for _, n := range nodes {
				if n.V {
					c.winners[n.ID] = true
				}
			}
			return ""
		})
		q.Views = append(q.Views, c.leaders.view)
	}
	q.Steps, q.LocalStates, q.Enough = slices.Contains(c.Measures, Steps), slices.Contains(c.Measures, Space), c.enough
	return q, err
}

// enough reports whether a search has found a violation and should stop. In a
// state space without end a loop would never be reported, so it also looks for
// one now and then.
func (c *checker) enough(g *explore.Graph) bool {
	if c.watched != g {
		c.watched, c.lookAgain = g, 4096
	}
	violated, open := false, len(c.Measures) > 0
	for i, p := range c.Properties {
		settled := false
		if c.goalOf[i] >= 0 {
			_, settled = g.Reached(c.goalOf[i])
		} else if p.kind == termination && g.States() >= c.lookAgain {
			if settled, _ = g.Cyclic(); !settled { // the search will meet the same limit
				c.lookAgain = 32 * g.States()
			}
		}
		violated, open = violated || settled && p.kind != sometimes, open || !settled
	}
	return violated && len(c.Measures) == 0 && (!open || g.States() > smallSearch)
}

func (c *checker) check() (Report, error) {
	q, err := c.query()
	if err != nil {
		return Report{}, err
	}
	g, err := explore.Search(c.ctx, c.machine, q, c.Options)
	if err != nil {
		return Report{}, err
	}
	defer g.Close()
	c.graph = g
	c.report = Report{
		Verdict: Holds, States: g.States(), Transitions: g.Transitions(), Depth: g.Depth(), Complete: g.Complete(),
		Winners: []int{}, Properties: []Finding{}, Measures: map[Measure]Range{}, NeverFired: []string{}, Reductions: g.Reductions(),
	}
	if limit := g.Limit(); limit != nil {
		c.report.Reason, c.report.Limit = limit.Detail, limit.Kind
		if limit.Kind != "interrupt" {
			c.report.Reason += "; " + g.Widest()
		}
	}
	err = c.conclude()
	return c.report, err
}

// cutShort notes an error that is a limit, and returns any other.
func (c *checker) cutShort(err error) error {
	limit, ok := errors.AsType[*explore.Limit](err)
	if !ok {
		return err
	}
	if c.report.Limit == "" {
		c.report.Reason, c.report.Limit = limit.Detail, limit.Kind
	}
	return nil
}

func (c *checker) conclude() error {
	r, g := &c.report, c.graph
	var costs map[Measure]*explore.Costs
	var err error
	if r.Complete {
		if costs, err = c.costs(); c.cutShort(err) != nil {
			return err
		}
	}
	for i, p := range c.Properties {
		f, err := c.find(p, c.goalOf[i], costs[Messages])
		if err != nil {
			return err
		}
		if r.Properties = append(r.Properties, f); f.Verdict == Violated {
			r.Verdict = Violated
		}
	}
	if run, fault := g.Fault(); fault != nil && r.Verdict == Violated {
		r.Reason = "the search stopped because " + fault.Error()
	} else if fault != nil {
		told, _, _ := counterexamples.Replay(c.machine, counterexamples.Record(c.machine, run.Steps, -1), nil)
		return &ModelError{fault, told}
	}
	if r.Complete {
		if err := errors.Join(c.survey(), c.measure(costs)); err != nil {
			return err
		}
	} else if r.Reason == "" {
		r.Reason = "the search stopped at a violation"
	}
	if r.Reason != "" && r.Verdict == Holds {
		r.Verdict = Inconclusive
	}
	return nil
}

// survey notes the winners, and the rules that never fired.
func (c *checker) survey() (err error) {
	for i, rule := range c.machine.Traits().Rules {
		if !c.graph.Fired(i) {
			c.report.NeverFired = append(c.report.NeverFired, rule)
		}
	}
	if c.leaders != nil {
		c.graph.Ends(c.leaders.view, func(views []string) {
			if err == nil {
				_, err = c.leaders.met(views, false)
			}
		})
		c.report.Winners = append(c.report.Winners, slices.Sorted(maps.Keys(c.winners))...)
	}
	return err
}

// find returns the verdict on one property. messages is nil if they were not counted.
func (c *checker) find(p Property, goal int, messages *explore.Costs) (Finding, error) {
	f := Finding{Name: p.name, Verdict: Inconclusive}
	g, covered := c.graph, c.report.Complete
	var show func() (explore.Run, error)
	switch p.kind {
	case termination:
		cyclic, err := g.Cyclic()
		if cyclic {
			show = g.Lasso
		}
		covered = covered && err == nil
		_ = c.cutShort(err) // it can only be a limit
	case messageBound:
		if covered = messages != nil; covered && (messages.Unbounded || messages.Most > int64(p.bound)) {
			show = messages.Costliest
		}
	default:
		if _, reached := g.Reached(goal); reached {
			show = func() (explore.Run, error) { return g.RunTo(goal) }
		}
	}
	switch {
	case show != nil:
		return c.confirm(p, show)
	case covered && p.kind == sometimes:
		f.Verdict, f.Problem = Violated, "no run reaches it"
	case covered:
		f.Verdict = Holds
	}
	return f, nil
}

// confirm replays what the search found on the plain interpreter.
func (c *checker) confirm(p Property, show func() (explore.Run, error)) (Finding, error) {
	run, runErr := show()
	t := counterexamples.Record(c.machine, run.Steps, run.Loop)
	t.Property = p.name
	told, how, err := p.judge(c.machine, t)
	if _, faulty := errors.AsType[*ModelError](err); faulty {
		return Finding{}, err
	}
	if runErr != nil {
		return Finding{}, &ModelError{runErr, told}
	}
	if how == "" {
		return Finding{}, &ModelError{&model.Fault{
			Culprit: fmt.Sprintf("a rule, or property %q,", p.name),
			Problem: "is impure: what the search found did not happen again when the run was replayed",
		}, told}
	}
	if p.kind == sometimes {
		told.Property, told.Summary = "", fmt.Sprintf("This reaches %s: %s.", p.name, how)
		return Finding{Name: p.name, Verdict: Holds, Example: told}, nil
	}
	told.Summary = p.summary(how)
	return Finding{Name: p.name, Verdict: Violated, Problem: how, Trace: told}, nil
}
