package model

import "github.com/recount/recount/topology"

// rounds is the [Machine] of a [Lockstep].
type rounds[S, M any] struct {
	core[Round[S, M], S, M]
	inbox []Letter[Message]
}

// Bind implements [System].
func (l Lockstep[S, M]) Bind(g topology.Graph) (Machine, error) {
	m := &rounds[S, M]{}
	if err := m.bind(g, l.Rules, l.Init, l.Status); err != nil {
		return nil, err
	}
	m.traits.Lockstep = true
	m.inNode = &m.node.S
	m.refresh = func() {
		m.node = Round[S, M]{Self: m.self(), Inbox: make([]Letter[M], len(m.inbox)), Actions: Actions[M]{&m.firing}}
		for i, letter := range m.inbox {
			m.node.Inbox[i].From = letter.From
			m.messages.Decode(string(letter.Msg), &m.node.Inbox[i].Msg)
		}
	}
	return m, nil
}

func (m *rounds[S, M]) Fire(pos int, s Local, inbox []Letter[Message]) ([]Outcome, error) {
	m.inbox = inbox
	return m.enumerate(pos, s, m.fireAny)
}
