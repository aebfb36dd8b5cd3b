package counterexamples

import (
	"fmt"
	"slices"

	"github.com/recount/recount/model"
)

// An Ending is where a replayed run has led.
type Ending struct {
	Config model.Config
	Sent   int
	Loops  bool // the configuration is the one at LoopStart
	// LoopSent is the part of Sent that falls within the loop.
	LoopSent int
}

// An ImpossibleError says that an algorithm cannot take a step of a trace.
type ImpossibleError struct {
	Step int // counted from 1
	Move Move
}

func (e *ImpossibleError) Error() string {
	on := ""
	if e.Move.Link != nil {
		on = fmt.Sprintf(" on a message from link %d", *e.Move.Link)
	}
	return fmt.Sprintf("step %d is not possible: node %s cannot fire %q%s there; the algorithm or the trace has changed",
		e.Step, e.Move.name(), e.Move.Rule, on)
}

// Replay runs a trace on the plain interpreter, and returns it told afresh. visit,
// if set, sees every configuration from the first to the last, and must not keep
// it. After an error the trace holds the steps that were possible.
func Replay(m model.Machine, t *Trace, visit func(model.Config)) (*Trace, Ending, error) {
	n := newNarrator(m)
	told := &Trace{Format: Format, Instance: t.Instance, Property: t.Property, Steps: [][]Move{}}
	c, err := model.Start(m)
	if err != nil {
		return told, Ending{}, err
	}
	told.Initial = n.describe(c)
	end := Ending{Config: c}
	var knot model.Config
	for i := 0; ; i++ {
		if visit != nil {
			visit(c)
		}
		if i == len(t.Steps) {
			break
		}
		if t.LoopStart != nil && i == *t.LoopStart {
			knot, end.LoopSent = c.Clone(), 0
		}
		var step model.Step
		if step, err = n.find(c, t.Steps[i], i); err != nil {
			break
		}
		told.Steps = append(told.Steps, n.tell(c, step))
		end.Sent, end.LoopSent = end.Sent+step.Sent(), end.LoopSent+step.Sent()
		c.Apply(m, step)
	}
	if end.Loops = err == nil && knot.Equal(c); end.Loops {
		told.LoopStart = t.LoopStart
	}
	told.Final = n.describe(c)
	return told, end, err
}

// find returns the step from c that has these moves.
func (n *narrator) find(c model.Config, moves []Move, index int) (model.Step, error) {
	if len(moves) == 0 {
		return nil, fmt.Errorf("step %d has no move", index+1)
	}
	var steps []model.Step
	if pos, ok := n.position[moves[0].name()]; ok {
		var err error
		if steps, err = model.StepsOf(n, c, pos); err != nil {
			return nil, err
		}
	}
	for _, step := range steps {
		if slices.EqualFunc(n.identify(step), moves, sameMove) {
			return step, nil
		}
	}
	return nil, &ImpossibleError{index + 1, moves[0]}
}

func sameMove(a, b Move) bool {
	return a.name() == b.name() && a.Rule == b.Rule && slices.Equal(a.Choices, b.Choices) && slices.Equal(a.Retried, b.Retried) &&
		(a.Link == nil) == (b.Link == nil) && (a.Link == nil || *a.Link == *b.Link)
}
