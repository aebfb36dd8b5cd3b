package naive

import (
	"fmt"
	"slices"

	"github.com/recount/recount/model"
)

// chains are the longest causal chains so far: that each node has received, that
// each message in a link ends, and of all.
type chains struct {
	nodes   []int
	queues  [][]int
	longest int
}

// Time returns the extremes over all runs of the longest causal chain of
// messages. Every run must end.
func (s *Space) Time() (least, most int64) {
	least = Unbounded
	seen := map[string]bool{}
	var visit func(i int, c chains)
	visit = func(i int, c chains) {
		if name := fmt.Sprint(i, c); !seen[name] {
			seen[name] = true
			state := s.States[i]
			if state.IsEnd() {
				least, most = min(least, int64(c.longest)), max(most, int64(c.longest))
			}
			for k, step := range state.Steps {
				visit(state.Next[k], s.after(state, c, step))
			}
		}
	}
	visit(0, chains{make([]int, len(s.States[0].Nodes)), make([][]int, len(s.States[0].Queues)), 0})
	return least, most
}

func (s *Space) after(state State, before chains, step model.Step) chains {
	t := s.Machine.Traits()
	c := chains{slices.Clone(before.nodes), make([][]int, len(before.queues)), before.longest}
	for channel := 0; channel < len(c.queues) && !t.Lockstep; channel++ {
		c.queues[channel] = slices.Clone(before.queues[channel])
	}
	for _, move := range step {
		for channel, end := t.Graph.Inbound(move.Pos); channel < end; channel++ {
			for at, msg := range state.Queues[channel] {
				if !slices.Contains(move.Inbox, model.Letter[model.Message]{From: t.Graph.Channels()[channel].In, Msg: msg}) {
					continue
				}
				if c.nodes[move.Pos] = max(c.nodes[move.Pos], before.queues[channel][at]); !t.Lockstep {
					if move.Consumes() {
						c.queues[channel] = slices.Delete(c.queues[channel], at, at+1)
					}
					break
				}
			}
		}
		for _, send := range move.Sends {
			c.queues[send.Channel] = append(c.queues[send.Channel], c.nodes[move.Pos]+1)
			c.longest = max(c.longest, c.nodes[move.Pos]+1)
		}
	}
	return c
}
