package counterexamples

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/recount/recount/internal/words"
	"github.com/recount/recount/state"
)

// A story longer than twice this many steps loses its middle in [Trace.Brief].
const briefSteps = 100

// String tells the whole run as a story.
func (t *Trace) String() string { return t.story(len(t.Steps)) }

// Brief is String without the middle of a very long run.
func (t *Trace) Brief() string { return t.story(briefSteps) }

type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) {
	p.WriteString(state.Printable(fmt.Sprintf(format, args...)))
	p.WriteByte('\n')
}

func (t *Trace) story(keep int) string {
	var p page
	p.line("At the start:")
	p.nodes(t.Initial)
	p.line("")
	for i, moves := range t.Steps {
		if t.LoopStart != nil && i == *t.LoopStart {
			p.line("     --- the loop begins ---")
		}
		if i >= keep && i < len(t.Steps)-keep {
			if i == keep {
				p.line("     ... %d more steps, which the saved trace has ...", len(t.Steps)-2*keep)
			}
			continue
		}
		number := fmt.Sprintf("%3d.", i+1)
		for k := range moves {
			p.move(number, &moves[k])
			number = strings.Repeat(" ", len(number))
		}
	}
	if t.LoopStart != nil {
		p.line("     --- back to step %d, for ever ---", *t.LoopStart+1)
	}
	if len(t.Steps) > 0 {
		p.line("")
		p.line("After step %d:", len(t.Steps))
		p.nodes(t.Final)
		p.line("")
	}
	if t.Summary != "" {
		p.line("%s", t.Summary)
	}
	return p.String()
}

func (p *page) move(number string, m *Move) {
	head := fmt.Sprintf("%s node %s: %s", number, m.name(), m.Rule)
	if len(m.Retried) > 0 {
		head += ", then " + strings.Join(m.Retried, ", ")
	}
	if len(m.Choices) > 0 {
		head += " (choosing " + words.Numbers(m.Choices, " ") + ")"
	}
	p.line("%s", head)
	const indent = "       "
	for i, mail := range m.Takes {
		if i == 0 && m.Roused {
			p.line(indent+"is woken by %s from node %s", mail.Message, mail.Peer)
		} else {
			p.line(indent+"gets %s from node %s", mail.Message, mail.Peer)
		}
	}
	for _, c := range m.Changes {
		p.line(indent+"%s: %s -> %s", cmp.Or(c.Field, "state"), c.From, c.To)
	}
	for i := 0; i < len(m.Sends); {
		message, peers := m.Sends[i].Message, []string{m.Sends[i].Peer}
		for i++; i < len(m.Sends) && m.Sends[i].Message == message && m.Sends[i].Peer != m.Sends[i-1].Peer; i++ {
			peers = append(peers, m.Sends[i].Peer)
		}
		if len(peers) == 1 {
			p.line(indent+"sends %s to node %s", message, peers[0])
		} else {
			p.line(indent+"sends %s to nodes %s", message, strings.Join(peers, ", "))
		}
	}
	if m.Halts {
		p.line(indent + "halts")
	}
}

func (p *page) nodes(nodes []NodeState) {
	for _, n := range nodes {
		note := ""
		if n.Asleep {
			note = " (asleep)"
		} else if n.Halted {
			note = " (halted)"
		}
		p.line("  node %s%s: %s", n.Node, note, n.State)
		for _, mail := range n.Aside {
			p.line("    has set aside %s from node %s", mail.Message, mail.Peer)
		}
		for _, mail := range n.Waiting {
			p.line("    has not taken %s from node %s", mail.Message, mail.Peer)
		}
	}
}
