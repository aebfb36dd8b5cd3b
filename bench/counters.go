package main

import (
	"encoding/binary"
	"fmt"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/state"
	"github.com/recount/recount/topology"
)

type node = model.Node[int, int]

func serve(n *node) { n.Send(0, 0) }

// counters times the models in which hardly a local state or a message comes
// twice, so that tables save nothing. None ends; each is cut off at a number of states.
func (b *bench) counters() {
	b.row("model|states|recount|a state|interpreter and a Go map|")
	for _, c := range []struct {
		name  string
		sizes []int
		rules []model.Rule[node]
	}{
		{"ping-pong with counters", []int{300_000, 3_000_000}, []model.Rule[node]{
			model.Wake("serve", serve), model.Receive("return", nil, func(n *node) { n.S++; serve(n) }),
		}},
		{"a counter in messages", []int{300_000, 3_000_000}, []model.Rule[node]{
			model.Wake("serve", serve), model.Receive("return", nil, func(n *node) { n.Send(0, n.Msg+1) }),
		}},
		{"a queue without end", []int{10_000, 300_000, 3_000_000}, []model.Rule[node]{
			model.When("flood", func(n *node) bool { return n.Initiator }, serve),
		}},
	} {
		p := model.Protocol[int, int]{Rules: c.rules, Status: func(s int) model.Status { return model.Status{Leads: s < 0} }}
		g := topology.Path(2).WithInitiators(1)
		for _, states := range c.sizes {
			r, ours := b.check(p, g, recount.MaxStates(states), recount.Only(props.UniqueLeader().Name()))
			theirs := "quadratic\t"
			if len(c.rules) > 1 || states <= 10_000 {
				seconds := b.timed(func() { b.fail(plainSearch(p, g, states)) })
				theirs = fmt.Sprintf("%.2f s\t%.2fx", seconds, seconds/ours)
			}
			b.row("%s|%d|%.2f s|%.0f ns|%s", c.name, states, ours, 1e9*ours/float64(r.States.Int64()), theirs)
		}
	}
	b.endTable()
}

// plainSearch looks for two leaders, keeping only a map of keys and the frontier.
func plainSearch(system model.System, g topology.Graph, states int) error {
	m, err := system.Bind(g)
	if err != nil {
		return err
	}
	start, err := model.Start(m, nil)
	seen, key := map[string]struct{}{}, []byte{}
	for queue := []model.Config{start}; len(seen) < states && err == nil; queue = queue[1:] {
		var steps []model.Step
		steps, err = model.Steps(m, queue[0])
		for _, step := range steps {
			next, leaders := queue[0].Clone(), 0
			next.Apply(m, step)
			key = key[:0]
			for _, s := range next.Nodes {
				if key = state.AppendString(key, s); m.Status(s).Leads {
					leaders++
				}
			}
			for _, messages := range next.Queues {
				key = binary.AppendUvarint(key, uint64(len(messages)))
				for _, msg := range messages {
					key = state.AppendString(key, msg)
				}
			}
			if _, old := seen[string(key)]; !old && leaders < 2 {
				seen[string(key)], queue = struct{}{}, append(queue, next)
			}
		}
	}
	return err
}
