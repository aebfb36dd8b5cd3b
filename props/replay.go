package props

import (
	"errors"
	"fmt"

	"github.com/recount/recount/counterexamples"
	"github.com/recount/recount/model"
)

// Replay runs a trace on the plain interpreter, and returns it told afresh. It
// reports whether the run violates p, and if so the trace's Summary says how. Its
// error is a [*ModelError], or says that the run is not possible.
func Replay(m model.Machine, t *counterexamples.Trace, p Property) (told *counterexamples.Trace, violated bool, err error) {
	told, how, err := p.judge(m, t)
	if violated = how != "" && p.kind != sometimes; violated {
		told.Summary = p.summary(how)
	}
	return told, violated, err
}

// Retell is [Replay] for a run that is about no property.
func Retell(m model.Machine, t *counterexamples.Trace) (*counterexamples.Trace, error) {
	told, end, err := counterexamples.Replay(m, t, nil)
	if err == nil && t.Property == "" {
		_, err = model.Steps(m, end.Config) // the trace may be one that leads to a fault
	}
	return told, withRun(err, told)
}

func withRun(err error, t *counterexamples.Trace) error {
	if _, faulty := errors.AsType[*model.Fault](err); faulty {
		return &ModelError{err, t}
	}
	return err
}

func (p Property) summary(how string) string {
	if p.doc == "" {
		return fmt.Sprintf("This violates %s: %s.", p.name, how)
	}
	return fmt.Sprintf("This violates %s (%s): %s.", p.name, p.doc, how)
}

// judge replays a trace, and says how it shows what p looks for, or "" if it does not.
func (p Property) judge(m model.Machine, t *counterexamples.Trace) (told *counterexamples.Trace, how string, err error) {
	var c *condition
	if p.bind != nil {
		if c, err = p.bind(p.name, m); err != nil {
			return nil, "", err
		}
	}
	var fault error
	told, end, err := counterexamples.Replay(m, t, func(config model.Config) {
		if (p.kind == invariant || p.kind == sometimes) && how == "" && fault == nil {
			how, fault = c.in(config)
		}
	})
	if err != nil {
		return told, "", withRun(err, told)
	}
	switch {
	case p.kind == atEnd:
		var steps []model.Step
		if steps, fault = model.Steps(m, end.Config); len(steps) == 0 && fault == nil {
			if how, fault = c.in(end.Config); how != "" {
				how = "no step is possible, and " + how
			}
		}
	case p.kind == termination && end.Loops:
		how = fmt.Sprintf("the run can go back to step %d again and again", *t.LoopStart+1)
	case p.kind == messageBound && end.Loops && end.LoopSent > 0:
		how = "each turn of the loop sends more"
	case p.kind == messageBound && end.Sent > p.bound:
		how = fmt.Sprintf("the run sends %d", end.Sent)
	}
	return told, how, withRun(fault, told)
}
