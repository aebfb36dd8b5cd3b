package explore

import (
	"slices"

	"github.com/recount/recount/model"
)

// A Run is a sequence of steps of the plain interpreter, from the start.
type Run struct {
	Steps []model.Step
	Loop  int // the index of the step to which the run returns, or -1
}

// RunTo returns a run to a goal that was reached. In an unreduced graph it is a
// shortest one.
func (g *Graph) RunTo(goal int) (Run, error) {
	w := &g.watch.goals[goal]
	path, _ := g.shortestPath(w.level, func(s uint32) bool {
		return (!w.AtEnd || g.isEnd(s)) && g.reaches(w, g.valuesOf(s))
	})
	return g.realize(path, w.AtEnd)
}

// RunToEnd returns a run to the nearest end whose views are wanted. There must be one.
func (g *Graph) RunToEnd(v *View, wanted func(views []string) bool) (Run, error) {
	target := func(s uint32) bool { return g.isEnd(s) && wanted(g.views(v, g.valuesOf(s))) }
	path, _ := g.shortestPath(g.levelOf(g.ends[slices.IndexFunc(g.ends, target)]), target)
	return g.realize(path, true)
}

// Fault returns the mistake in the algorithm's code that ended the search, if one
// did, and a run to a state in which it shows.
func (g *Graph) Fault() (Run, error) {
	if len(g.faults) == 0 {
		return Run{}, nil
	}
	w := g.workers[0]
	path, _ := g.shortestPath(g.Depth(), func(s uint32) bool {
		g.successors(w, s)
		w.reset()
		return w.fault > 0
	})
	fault := model.TooManyRounds()
	if w.fault != tooManyRounds {
		fault = g.faults[w.fault-1]
	}
	run, _ := g.realize(path, false) // impure code may cut the run short, which leaves the fault
	return run, fault
}

// realize replays a path on the plain interpreter. It puts back the deliveries of
// dead messages: those that are in the way, and with finish all that remain.
func (g *Graph) realize(path []edge, finish bool) (Run, error) {
	run := Run{Loop: -1}
	c, err := model.Start(g.machine)
	if err != nil {
		return run, err
	}
	take := func(step model.Step) {
		run.Steps = append(run.Steps, step)
		c.Apply(g.machine, step)
	}
	owed := 0 // dead messages not yet delivered
	for _, e := range path {
		for owed += int(e.steps); ; owed-- {
			step, wanted, err := g.stepFor(c, e.move)
			if err != nil {
				return run, err
			}
			if !wanted && owed == 1 {
				return run, model.Unrepeatable(g.machine, step[0].Pos)
			}
			if take(step); wanted {
				owed--
				break
			}
		}
	}
	for ; finish && owed > 0; owed-- {
		steps, err := model.Steps(g.machine, c)
		if err != nil || len(steps) == 0 {
			return run, err
		}
		take(steps[0])
	}
	return run, nil
}

// stepFor returns the interpreter's step for a move, or else, with wanted false,
// the delivery of the message that is ahead of the move's.
func (g *Graph) stepFor(c model.Config, move uint32) (_ model.Step, wanted bool, _ error) {
	o := outcome{alt: move}
	if !g.machine.Traits().Lockstep {
		o = g.outcomes[move]
	}
	steps, err := model.StepsOf(g.machine, c, int(o.node))
	if err != nil {
		return nil, false, err
	}
	if !g.machine.Traits().Lockstep {
		steps = slices.DeleteFunc(steps, func(s model.Step) bool {
			if o.input == noLetter || len(s[0].Inbox) == 0 {
				return o.input != noLetter || len(s[0].Inbox) > 0
			}
			return s[0].Inbox[0].From != g.delivery(o.input).From
		})
		if len(steps) > 0 && o.input != noLetter && steps[0][0].Inbox[0] != g.delivery(o.input) {
			return steps[0], false, nil
		}
	}
	if int(o.alt) >= len(steps) {
		return nil, false, model.Unrepeatable(g.machine, int(o.node))
	}
	return steps[o.alt], true, nil
}
