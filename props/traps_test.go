package props_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/recount/recount/internal/naive"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

// automata returns a protocol in which each node is a finite automaton. A line
// such as "1 idle ?m busy 0!n" says that the node at position 1, in state idle,
// takes m, goes to busy, and sends n to position 0. "-" takes no message. Nodes
// start in "idle", and lead in the states that start with "lead".
func automata(policy model.Policy, lines ...string) model.Protocol[string, string] {
	type node = model.Node[string, string]
	p := model.Protocol[string, string]{
		Init:       func(model.Self) string { return "idle" },
		Status:     func(s string) model.Status { return model.Status{Leads: strings.HasPrefix(s, "lead")} },
		Unaccepted: policy,
	}
	for _, line := range lines {
		words := strings.Fields(line)
		message, receives := strings.CutPrefix(words[2], "?")
		guard := func(n *node) bool {
			return strconv.Itoa(n.Pos) == words[0] && n.S == words[1] && (!receives || n.Msg == message)
		}
		do := func(n *node) {
			n.S = words[3]
			for _, send := range words[4:] {
				to, message, _ := strings.Cut(send, "!")
				n.Send(n.Links[slices.IndexFunc(n.Links, func(l model.Link) bool { return strconv.Itoa(n.PeerPos(l)) == to })], message)
			}
		}
		if receives {
			p.Rules = append(p.Rules, model.Receive(line, guard, do))
		} else {
			p.Rules = append(p.Rules, model.When(line, guard, do))
		}
	}
	return p
}

// explored returns a trial of a system, with no claims yet.
func explored(t *testing.T, system model.System, g topology.Graph) trial {
	t.Helper()
	m, err := system.Bind(g)
	if err != nil {
		t.Fatal(err)
	}
	space, err := naive.Explore(m, 200_000)
	if err != nil {
		t.Fatal(err)
	}
	return trial{tester: t, space: space, seen: map[string]int{}}
}

// Each protocol has a violation that a careless reduction would lose.
func TestTrapsForReductions(t *testing.T) {
	for _, trap := range []struct {
		name, network, violates string
		policy                  model.Policy
		lines                   []string
	}{
		{"a sender is reached only through an idle relay", "edges:2>1,1>0", "unique-leader", model.Block, []string{
			"0 idle - awake", "0 idle ?m leads", "1 idle ?m leads 0!m", "2 idle - done 1!m",
		}},
		{"a relayed message is ignored asleep and refused awake", "edges:2>1,1>0", "no-leftovers", model.Block, []string{
			"2 idle - done 1!m", "1 idle ?m done 0!m", "0 idle ?m idle", "0 idle - awake",
		}},
		{"a message that is still to come can overtake a refused one", "edges:1>0", "unique-leader", model.Overtake, []string{
			"1 idle - first 0!late", "1 first - leads 0!early", "0 idle - ready", "0 ready - over", "0 ready ?early leads",
		}},
		{"a leader resigns before the other leads", "edges:0>2,1>2", "unique-leader", model.Block, []string{
			"0 idle - leads", "0 leads - resigned", "1 idle - ready", "1 ready - leads", "1 leads - resigned",
		}},
		{"one node loops while two others lead", "edges:0>1,0>2", "unique-leader", model.Block, []string{
			"0 idle - tock", "0 tock - idle", "1 idle - leads", "2 idle - leads",
		}},
		{"a no-op does not hide two leaders", "edges:0>1,0>2", "unique-leader", model.Block, []string{
			"0 idle - idle", "1 idle - leads", "2 idle - leads",
		}},
		{"a loop is entered only in one order", "edges:1>0", "termination", model.Block, []string{
			"0 idle - done", "0 idle ?m spin", "0 spin - spin", "1 idle - done 0!m",
		}},
		{"two paths join before a loop", "path:2", "termination", model.Block, []string{
			"0 idle - long", "0 long - joined", "0 idle - joined", "0 joined - serves 1!m", "1 idle ?m idle 0!m", "0 serves ?m serves 1!m",
		}},
		{"a message that is ignored now matters later", "edges:1>0", "unique-leader", model.Block, []string{
			"1 idle - leads 0!m", "0 idle ?m idle", "0 idle - ready", "0 ready ?m leads", "0 leads ?m leads",
		}},
		{"a refusal is not a no-op", "edges:1>0", "no-leftovers", model.Block, []string{
			"1 idle - done 0!m 0!m", "0 idle ?m deaf",
		}},
		{"a message that keeps the state still has an answer", "path:2", "unique-leader", model.Block, []string{
			"0 idle - leads", "0 leads ?m leads 1!n", "0 idle ?m idle 1!n", "1 idle - asks 0!m", "1 asks ?n leads",
		}},
		{"only one outcome ignores the message", "edges:1>0", "unique-leader", model.Block, []string{
			"1 idle - leads 0!m", "0 idle ?m idle", "0 idle ?m leads", "0 leads ?m leads",
		}},
		{"two states differ only in their views", "edges:1>0", "unique-leader", model.Block, []string{
			"1 idle - leads", "0 idle - follows", "0 idle - leads",
		}},
		{"two states differ only two steps later", "edges:1>0", "unique-leader", model.Block, []string{
			"1 idle - leads 0!m 0!m", "0 idle - a", "0 idle - b", "0 a ?m a2", "0 b ?m b2", "0 a2 ?m follows", "0 b2 ?m leads",
		}},
		{"two states differ only on a rare message", "edges:1>0", "no-leftovers", model.Block, []string{
			"0 idle - a", "0 idle - b", "0 idle ?m idle", "0 a ?m a",
			"1 idle - w", "1 idle - x", "1 idle - rare", "1 idle - y", "1 idle - z", "1 rare - w 0!m",
		}},
	} {
		t.Run(trap.name, func(t *testing.T) {
			trial := explored(t, automata(trap.policy, trap.lines...), topology.Parse(trap.network))
			claims := election(trial.space.Machine)
			i := slices.IndexFunc(claims, func(c claim) bool { return c.Name() == trap.violates })
			if verdict, _ := claims[i].verdict(trial.space); verdict != props.Violated {
				t.Fatalf("the trap is not set: %s %s", trap.violates, verdict)
			}
			trial.claims = claims[i : i+1]
			trial.everyPath(2)
			trial.claims, trial.measures = claims, props.MeasuresOf(trial.space.Machine)
			trial.everyPath(8)
		})
	}
}

func TestStepsBehindABlockedMessageAreNotCounted(t *testing.T) {
	trial := explored(t, automata(model.Block, "1 idle - done 0!dead 0!blocks 0!dead", "0 idle ?dead idle"), topology.Parse("edges:1>0"))
	trial.measures = []props.Measure{props.Steps}
	trial.everyPath(2)
}

func TestMoreThan256DistinctMessagesOnALink(t *testing.T) {
	type node = model.Node[int, int]
	const messages = 300
	trial := explored(t, model.Protocol[int, int]{Rules: []model.Rule[node]{
		model.When("send", func(n *node) bool { return n.Pos == 0 && n.S < messages }, func(n *node) {
			for range 10 {
				n.S++
				n.Send(0, n.S)
			}
		}),
		model.Receive("take", func(n *node) bool { return n.Msg == n.S+1 }, func(n *node) { n.S++ }),
	}}, topology.Parse("edges:0>1"))
	if trial.space.Nearest(func(s naive.State) bool { return len(s.Queues[0]) == messages }) < 0 {
		t.Fatal("the link is never full")
	}
	trial.claims, trial.measures = election(trial.space.Machine)[4:], []props.Measure{props.Messages, props.Steps}
	trial.everyPath(3)
}

func TestKeysOfManyWords(t *testing.T) {
	// Two tokens pass each of 70 nodes up to twice, so a state needs more than 256 bits.
	type node = model.Node[int, int]
	trial := explored(t, model.Protocol[int, int]{
		Status: func(seen int) model.Status { return model.Status{Leads: seen == 4} },
		Rules: []model.Rule[node]{
			model.Wake("launch", func(n *node) { n.Send(model.Next, 0) }),
			model.Receive("pass", nil, func(n *node) {
				if n.S++; n.Pos > 0 {
					n.Send(model.Next, n.Msg)
				} else if n.Msg < 1 {
					n.Send(model.Next, n.Msg+1)
				}
			}),
		},
	}, topology.Ring(70).WithInitiators(1, 60))
	trial.claims, trial.measures = election(trial.space.Machine), []props.Measure{props.Messages}
	trial.everyPath(4)
}

func TestThousandsOfLocalStatesAndMessages(t *testing.T) {
	type node = model.Node[int, int]
	trial := explored(t, model.Protocol[int, int]{Rules: []model.Rule[node]{
		model.Wake("serve", func(n *node) { n.Send(0, n.Choose(2)) }),
		model.Receive("return", func(n *node) bool { return n.Msg < 9000 }, func(n *node) {
			n.S += n.Pos
			n.Send(0, n.Msg+1)
		}),
	}}, topology.Path(2).WithInitiators(1))
	trial.claims, trial.measures = election(trial.space.Machine)[1:2], []props.Measure{props.Messages}
	trial.reduced()
}
