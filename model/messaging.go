package model

import (
	"fmt"
	"slices"

	"github.com/recount/recount/topology"
)

// messaging is the [Machine] of a [Protocol].
type messaging[S, M any] struct {
	core[Node[S, M], S, M]
	roused func(*Node[S, M])
	policy Policy
	stirs  bool            // an awake node may have a step without a message
	letter Letter[Message] // on offer to the rules; From is None if nothing is
}

// Bind implements [System].
func (p Protocol[S, M]) Bind(g topology.Graph) (Machine, error) {
	m := &messaging[S, M]{roused: p.Roused, policy: p.Unaccepted}
	if err := m.bind(g, p.Rules, p.Init, p.Status); err != nil {
		return nil, err
	}
	if p.Unaccepted < Block || p.Unaccepted > Shelve {
		return nil, fmt.Errorf("policy %d is unknown: use model.Block, Overtake, Defer or Shelve", p.Unaccepted)
	}
	m.traits.Overtakes = p.Unaccepted == Overtake
	wakes := slices.ContainsFunc(p.Rules, func(r Rule[Node[S, M]]) bool { return r.trigger == onWake })
	m.sleeps = func(pos int) bool { return p.Roused != nil || wakes && g.Initiates(pos) }
	m.stirs = p.Unaccepted == Shelve || slices.ContainsFunc(p.Rules, func(r Rule[Node[S, M]]) bool { return r.trigger == always })
	m.inNode = &m.node.S
	m.refresh = func() {
		m.node = Node[S, M]{Self: m.self(), From: m.letter.From, Actions: Actions[M]{&m.firing}}
		if m.letter.From != None {
			m.messages.Decode(string(m.letter.Msg), &m.node.Msg)
		}
	}
	return m, nil
}

func (m *messaging[S, M]) Fire(pos int, s Local, inbox []Letter[Message]) ([]Outcome, error) {
	if len(inbox) == 0 && !m.stirs && s[0]&asleep == 0 {
		return nil, nil
	}
	return m.enumerate(pos, s, func() (stepped bool) {
		if len(inbox) == 0 {
			stepped = m.spontaneous()
		} else {
			stepped = m.receive(inbox[0])
		}
		if stepped && m.policy == Defer && m.outcome.Rule != SetAside {
			m.retry()
		}
		return stepped
	})
}

func (m *messaging[S, M]) spontaneous() bool {
	if m.policy == Shelve {
		if shelved := m.branch(1+len(m.aside)) - 1; shelved >= 0 {
			m.outcome.Choices = append(m.outcome.Choices, shelved)
			rule, ok := m.takeAside(shelved)
			m.outcome.Rule = rule
			return ok
		}
	}
	m.letter = Letter[Message]{From: None}
	also := always
	if m.flags&asleep != 0 && m.graph.Initiates(m.pos) {
		also = onWake
	}
	rule, ok := m.pick(always, also)
	if ok {
		if m.rules[rule].trigger == onWake {
			m.flags &^= asleep
		}
		m.outcome.Rule = rule
		m.fire(rule)
	}
	return ok
}

func (m *messaging[S, M]) receive(letter Letter[Message]) bool {
	m.letter = letter
	roused := m.flags&asleep != 0 && m.roused != nil
	if m.flags &^= asleep; roused {
		m.beat(-1)
		m.act("Roused", m.roused)
	}
	if m.flags&halted == 0 {
		if rule, ok := m.pick(onMessage, onMessage); ok {
			m.outcome.Rule = rule
			m.fire(rule)
			return true
		}
		if m.policy == Defer || m.policy == Shelve {
			m.outcome.Rule, m.aside = SetAside, append(m.aside, letter)
			return true
		}
	}
	m.outcome.Rule = OnlyRoused
	return roused
}

// takeAside handles a message that was set aside, if a guard accepts it now.
func (m *messaging[S, M]) takeAside(i int) (rule int, ok bool) {
	m.letter = m.aside[i]
	if rule, ok = m.pick(onMessage, onMessage); ok {
		m.aside = slices.Delete(m.aside, i, i+1)
		m.fire(rule)
	}
	return rule, ok
}

func (m *messaging[S, M]) retry() {
	for i := 0; i < len(m.aside) && m.flags&halted == 0; i++ {
		if rule, ok := m.takeAside(i); ok {
			m.outcome.Retried = append(m.outcome.Retried, rule)
			i = -1
		}
	}
}
