package counterexamples_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/recount/recount"
	"github.com/recount/recount/counterexamples"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/topology"
)

type player struct {
	partner model.Link
	seen    map[string]bool
}

type node = model.Node[player, string]

var pingPong = model.Protocol[player, string]{
	Init: func(model.Self) player { return player{model.None, map[string]bool{}} },
	Rules: []model.Rule[node]{
		model.Wake("serve", func(n *node) { n.Send(0, "ball") }),
		model.Receive("return", nil, func(n *node) {
			n.S.partner, n.S.seen[n.Msg] = n.From, true
			n.Send(n.From, n.Msg)
		}),
	},
}

var termination = recount.Verify(props.Termination())

func lasso() *counterexamples.Trace {
	result, _ := recount.Check(context.Background(), pingPong, topology.Path(2).WithInitiators(1), termination)
	return result.Counterexample()
}

func ExampleTrace_String() {
	fmt.Print(lasso())
	// Output:
	// At the start:
	//   node 1 (asleep): {partner: none, seen: {}}
	//   node 2: {partner: none, seen: {}}
	//
	//   1. node 1: serve
	//        sends ball to node 2
	//   2. node 2: return
	//        gets ball from node 1
	//        partner: none -> link 0 (node 1)
	//        seen[ball]: (absent) -> true
	//        sends ball to node 1
	//   3. node 1: return
	//        gets ball from node 2
	//        partner: none -> link 0 (node 2)
	//        seen[ball]: (absent) -> true
	//        sends ball to node 2
	//      --- the loop begins ---
	//   4. node 2: return
	//        gets ball from node 1
	//        sends ball to node 1
	//   5. node 1: return
	//        gets ball from node 2
	//        sends ball to node 2
	//      --- back to step 4, for ever ---
	//
	// After step 5:
	//   node 1: {partner: link 0 (node 2), seen: {ball: true}}
	//   node 2: {partner: link 0 (node 1), seen: {ball: true}}
	//     has not taken ball from node 1
	//
	// This violates termination (every run ends): the run can go back to step 4 again and again.
}

func TestASavedTraceLoadsAsAnEditorLeavesIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	if err := lasso().Save(path); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	loaded, err := counterexamples.Load(path)
	if diff := cmp.Diff(lasso(), loaded); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

// Users keep traces, so this file must go on replaying as it is.
func TestFormat1StillReplays(t *testing.T) {
	saved, err := counterexamples.Load("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	if _, violated, err := recount.Replay(pingPong, saved, termination); err != nil || !violated {
		t.Errorf("violated: %t, %v", violated, err)
	}
}

func TestALoopThatDoesNotCloseViolatesNothing(t *testing.T) {
	open := lasso()
	open.LoopStart = new(1)
	if told, violated, err := recount.Replay(pingPong, open, termination); err != nil || violated || told.LoopStart != nil {
		t.Errorf("violated: %t, %v", violated, err)
	}
}

func TestAnInstanceIsSafeToPasteIntoAShell(t *testing.T) {
	in := counterexamples.Instance{
		Setup:       counterexamples.Setup{Algorithm: "it's", Set: map[string]string{"k": "$(x)"}},
		Description: topology.Parse("edges:0>1").Describe(),
	}
	if got, want := in.String(), `'it'\''s' -t 'edges:0>1' --set 'k=$(x)'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
