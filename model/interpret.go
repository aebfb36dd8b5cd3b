package model

import (
	"fmt"
	"slices"
)

// A Config is the state of a whole network.
type Config struct {
	Nodes  []Local     // by position
	Queues [][]Message // by channel, oldest first
}

// A Move is what one node does in a step.
type Move struct {
	Pos   int
	Inbox []Letter[Message] // what it was offered
	Outcome
	channel, index int // where the one message on offer lies; channel is -1 if none
}

// A Step is one move, or in lock-step a move of every node that can.
type Step []Move

// Sent returns the number of messages that the step sends.
func (s Step) Sent() (n int) {
	for i := range s {
		n += len(s[i].Sends)
	}
	return n
}

// Start returns the first configuration.
func Start(m Machine) (Config, error) {
	g := m.Traits().Graph
	c := Config{make([]Local, g.N()), make([][]Message, len(g.Channels()))}
	for pos := range c.Nodes {
		var err error
		if c.Nodes[pos], err = m.Init(pos); err != nil {
			return c, err
		}
	}
	return c, nil
}

// Steps returns every step that is possible in c: by node, spontaneous ones
// first, then by inbound link.
func Steps(m Machine, c Config) ([]Step, error) {
	if m.Traits().Lockstep {
		return roundsFrom(m, c)
	}
	var all []Step
	for pos := range c.Nodes {
		steps, err := StepsOf(m, c, pos)
		if err != nil {
			return nil, err
		}
		all = append(all, steps...)
	}
	return all, nil
}

// StepsOf returns the steps of one node, or in lock-step all steps.
func StepsOf(m Machine, c Config, pos int) (steps []Step, err error) {
	t := m.Traits()
	if t.Lockstep {
		return roundsFrom(m, c)
	}
	offer := func(inbox []Letter[Message], channel, index int) bool {
		var outcomes []Outcome
		outcomes, err = m.Fire(pos, c.Nodes[pos], inbox)
		for _, o := range outcomes {
			steps = append(steps, Step{{pos, inbox, o, channel, index}})
		}
		return len(outcomes) > 0 || err != nil
	}
	offer(nil, -1, 0)
	for channel, end := t.Graph.Inbound(pos); channel < end && err == nil; channel++ {
		for i, msg := range c.Queues[channel] {
			if offer([]Letter[Message]{{t.Graph.Channels()[channel].In, msg}}, channel, i) || !t.Overtakes {
				break
			}
		}
	}
	return steps, err
}

// MaxRounds is the most ways in which one lock-step round may go.
const MaxRounds = 1 << 20

// TooManyRounds is the fault of a round that can go more than [MaxRounds] ways.
func TooManyRounds() error {
	return &Fault{"one round", fmt.Sprintf("can go more than %d ways: use fewer nodes or fewer choices", MaxRounds)}
}

// roundsFrom returns every combination of the nodes' moves, the last node's
// varying fastest.
func roundsFrom(m Machine, c Config) ([]Step, error) {
	g := m.Traits().Graph
	steps := []Step{nil}
	for pos, s := range c.Nodes {
		var inbox []Letter[Message]
		for channel, end := g.Inbound(pos); channel < end; channel++ {
			for _, msg := range c.Queues[channel] {
				inbox = append(inbox, Letter[Message]{g.Channels()[channel].In, msg})
			}
		}
		outcomes, err := m.Fire(pos, s, inbox)
		if err != nil {
			return nil, err
		}
		if len(outcomes) == 0 {
			continue
		}
		if len(outcomes) > MaxRounds/len(steps) {
			return nil, TooManyRounds()
		}
		var longer []Step
		for _, step := range steps {
			for _, o := range outcomes {
				longer = append(longer, append(step, Move{pos, inbox, o, -1, 0}))
				step = slices.Clip(step)
			}
		}
		steps = longer
	}
	if steps[0] == nil {
		return nil, nil
	}
	return steps, nil
}

// Apply changes c by one of its steps.
func (c Config) Apply(m Machine, step Step) {
	if m.Traits().Lockstep {
		clear(c.Queues)
	}
	for i := range step {
		move := &step[i]
		c.Nodes[move.Pos] = move.Next
		if move.channel >= 0 && move.Consumes() {
			queue := c.Queues[move.channel]
			copy(queue[1:], queue[:move.index])
			c.Queues[move.channel] = queue[1:]
		}
		for _, send := range move.Sends {
			c.Queues[send.Channel] = append(c.Queues[send.Channel], send.Msg)
		}
	}
}

// Clone returns a copy that can be changed independently.
func (c Config) Clone() Config {
	queues := make([][]Message, len(c.Queues))
	for i, q := range c.Queues {
		queues[i] = slices.Clone(q)
	}
	return Config{slices.Clone(c.Nodes), queues}
}

// Equal reports whether two configurations are the same.
func (c Config) Equal(d Config) bool {
	return slices.Equal(c.Nodes, d.Nodes) && slices.EqualFunc(c.Queues, d.Queues, slices.Equal)
}

// InFlight reports whether any link holds a message.
func (c Config) InFlight() bool {
	return slices.ContainsFunc(c.Queues, func(q []Message) bool { return len(q) > 0 })
}
