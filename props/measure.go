package props

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/recount/recount/counterexamples"
	"github.com/recount/recount/explore"
)

// A Measure is a quantity whose least and most over all runs can be found.
type Measure string

// The measures.
const (
	// Messages counts the messages sent.
	Messages Measure = "messages"
	// Steps counts the steps taken, which in lock-step are rounds.
	Steps Measure = "steps"
	// Time is the length of the longest causal chain of messages: each is sent by
	// the receiver of the one before, after receiving it. It needs every run to end.
	Time Measure = "time"
	// Space is the number of bits that it takes to number the states that a node can
	// reach. Its extremes are over the nodes.
	Space Measure = "space"
)

// Measures returns all the measures.
func Measures() []Measure { return []Measure{Messages, Steps, Time, Space} }

func (m Measure) valid() error {
	if !slices.Contains(Measures(), m) {
		return fmt.Errorf("unknown measure %q: use %s, %s, %s or %s", m, Messages, Steps, Time, Space)
	}
	return nil
}

// costs adds up whatever the measures and the properties need, in one pass.
func (c *checker) costs() (map[Measure]*explore.Costs, error) {
	var measures []Measure
	var weights []explore.Weight
	if slices.Contains(c.Measures, Messages) || slices.ContainsFunc(c.Properties, func(p Property) bool { return p.kind == messageBound }) {
		measures, weights = append(measures, Messages), append(weights, explore.Messages)
	}
	if slices.Contains(c.Measures, Steps) {
		measures, weights = append(measures, Steps), append(weights, explore.Steps)
	}
	if len(weights) == 0 {
		return nil, nil
	}
	all, err := c.graph.Costs(weights...)
	costs := map[Measure]*explore.Costs{}
	for i, cost := range all {
		costs[measures[i]] = cost
	}
	return costs, err
}

func (c *checker) measure(costs map[Measure]*explore.Costs) error {
	for _, m := range c.Measures {
		var err error
		switch cost := costs[m]; {
		case m == Space:
			counts := c.graph.LocalStates()
			width := func(n int) Amount { return Amount(bits.Len(uint(n - 1))) }
			c.report.Measures[m] = Range{Min: width(slices.Min(counts)), Max: width(slices.Max(counts))}
		case m == Time:
			err = c.measureTime()
		case cost != nil:
			r := Range{Min: Unbounded, Max: Unbounded}
			if cost.Ends {
				r.Min = Amount(cost.Least)
			}
			if !cost.Unbounded {
				r.Max = Amount(cost.Most)
			}
			err = c.note(m, r, cost.Cheapest, cost.Costliest)
		}
		if c.cutShort(err) != nil {
			return err
		}
	}
	return nil
}

// note puts a range into the report, with its runs if they are wanted.
func (c *checker) note(m Measure, r Range, least, most func() (explore.Run, error)) (err error) {
	tell := func(show func() (explore.Run, error), which string, amount Amount) (*counterexamples.Trace, error) {
		run, err := show()
		if err != nil {
			return nil, err
		}
		told, err := Retell(c.machine, counterexamples.Record(c.machine, run.Steps, run.Loop))
		told.Summary = fmt.Sprintf("This run has the %s %s: %v.", which, m, amount)
		return told, err
	}
	if c.Extremes && r.Min != Unbounded {
		r.MinRun, err = tell(least, "least", r.Min)
	}
	if c.Extremes && err == nil {
		r.MaxRun, err = tell(most, "most", r.Max)
	}
	c.report.Measures[m] = r
	return err
}
