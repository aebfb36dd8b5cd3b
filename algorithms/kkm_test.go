package algorithms

import (
	"slices"
	"strings"
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

var kkmSilent = recount.Set("announce", "false")

func TestKKMMessagesAndWinners(t *testing.T) {
	const all3, all4 = " [1 2 3]", " [1 2 3 4]"
	for _, c := range []struct {
		g         topology.Graph
		traversal string
		want      [4]string // choice=lowest and any with late=start, then with late=passive
	}{
		{topology.Path(2), "tarry", [4]string{"5 [2]", "5 [2]", "2..5 [1 2]", "2..5 [1 2]"}},
		{topology.Path(3), "tarry", [4]string{"8..9 [2]", "7..9 [2 3]", "4..9" + all3, "4..9" + all3}},
		{topology.Path(3).WithInitiators(1, 3), "tarry", [4]string{"8 [2 3]", "8 [2 3]", "4..8" + all3, "4..8" + all3}},
		{topology.Complete(3), "tarry", [4]string{"10 [2]", "9..11 [2 3]", "6..11" + all3, "6..11" + all3}},
		{topology.BiRing(4), "tarry", [4]string{"13..17 [2]", "12..21" + all4, "8..17" + all4, "8..21" + all4}},
		{topology.Complete(4), "tarry", [4]string{"17..20 [2]", "", "12..20" + all4, ""}},
		{topology.Complete(4), "clique", [4]string{"11..14 [2]", "10..20" + all4, "6..14" + all4, "6..20" + all4}},
		{topology.Ring(4), "ring", [4]string{"9 [2]", "9 [2]", "4..11" + all4, "4..11" + all4}},
		{topology.BiRing(4), "ring", [4]string{"9 [2]", "9 [2]", "4..11" + all4, "4..11" + all4}},
		{topology.Ring(4).WithIDs(1, 3, 2, 4), "ring", [4]string{"16 [4]", "16 [4]", "4..16" + all4, "4..16" + all4}},
	} {
		for i, want := range c.want {
			if want != "" {
				costsAndElects(t, want, KKM, c.g, kkmSilent, recount.Set("traversal", c.traversal),
					recount.Set("choice", []string{"lowest", "any"}[i%2]), recount.Set("late", []string{"start", "passive"}[i/2]))
			}
		}
	}
}

func TestKKMAnnouncementCostsTwoMessagesAnEdgeLessNMinusOne(t *testing.T) {
	costsAndElects(t, "10..11 [2]", KKM, topology.Path(3))
	costsAndElects(t, "26..29 [2]", KKM, topology.Complete(4))
	costsAndElects(t, "13 [2]", KKM, topology.Ring(4), recount.Set("traversal", "ring")) // one to a link
}

func TestKKMIsAnElectionWithinItsBounds(t *testing.T) {
	exercises := []string{"all-annexed", "level-bound", "message-bound"}
	for _, c := range []struct{ traversal, choice, spec string }{
		{"tarry", "any", "connected:2..3"}, {"tarry", "any", "biring:2"},
		{"ring", "lowest", "ring:1..3"}, {"ring", "lowest", "biring:2..3"}, {"clique", "any", "complete:2..3"},
	} {
		family := topology.ParseFamily(c.spec).AllIDs().InitiatorSubsets()
		traversal, choice := recount.Set("traversal", c.traversal), recount.Set("choice", c.choice)
		recounttest.Sweep(t, KKM, family, traversal, choice, electionAnd(exercises...))
		recounttest.Sweep(t, KKM, family, traversal, choice, kkmSilent, recount.Only(exercises...))
	}
	recounttest.Sweep(t, KKM, topology.ParseFamily("connected:4").AllIDs(), kkmSilent, recount.Only(exercises...))
}

func TestKKMRunsEveryTraversalOnItsDefaultNetwork(t *testing.T) {
	for _, traversal := range []string{"tarry", "ring", "clique"} {
		recounttest.Check(t, KKM, KKM.DefaultNetwork(), recount.Set("traversal", traversal))
	}
}

func TestKKMRefusesANetworkThatItsTraversalCannotCover(t *testing.T) {
	for _, c := range [][2]string{{"tarry", "ring:3"}, {"tarry", "path:1"}, {"clique", "biring:4"}, {"ring", "path:3"}, {"ring", "hypercube:2"}} {
		_, err := recount.Check(t.Context(), KKM, topology.Parse(c[1]), recount.Set("traversal", c[0]))
		if err == nil || !strings.Contains(err.Error(), "traversal="+c[0]+" needs") {
			t.Errorf("traversal=%s on %s: the error is %v", c[0], c[1], err)
		}
	}
}

func TestKKMAsPrintedTellsNobodyThatItHasLost(t *testing.T) {
	recounttest.Violates(t, "elected", KKM, topology.Path(2), kkmSilent, recount.Verify(props.Elected()))
}

// kkmMutant is KKM with Tarry's traversal, in which change may overrule a token's fate.
func kkmMutant(change func(s kkmState, token kkmToken, fate string) string) recount.Algorithm {
	a := KKM
	a.Build = func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		spec, err := KKM.Build(g, s)
		spec.System = kkm(tarryTraversal, func(s kkmState, token kkmToken) string { return change(s, token, kkmFate(s, token)) }, s)
		return spec, err
	}
	return a
}

func TestKKMNeedsExactlyOneOfTwoTokensToChase(t *testing.T) {
	never := kkmMutant(func(_ kkmState, _ kkmToken, fate string) string { return strings.Replace(fate, "chase", "wait", 1) })
	always := kkmMutant(func(s kkmState, _ kkmToken, fate string) string {
		if fate == "wait" && s.last != model.None {
			return "chase"
		}
		return fate
	})
	recounttest.Violates(t, "elected", never, topology.Path(2))
	recounttest.Violates(t, "elected", always, topology.Path(2))
}

func TestKKMChaserNeverReachesALowerLevel(t *testing.T) {
	refusing := kkmMutant(func(_ kkmState, token kkmToken, fate string) string {
		if fate == "annex" && token.kind == kkmChase {
			return "no rule, so that it is left over"
		}
		return fate
	})
	recounttest.Sweep(t, refusing, topology.ParseFamily("connected:2..4").AllIDs())
}

func TestKKMTrailThatOutlivesItsChaserOnlyBreaksTheBound(t *testing.T) {
	heedless := kkmMutant(func(s kkmState, token kkmToken, fate string) string {
		if fate == "wait" && token.kind == kkmAnnex && token.id == s.owner {
			return "advance"
		}
		return fate
	})
	keepLast := KKM
	keepLast.Build = func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		p := kkm(tarryTraversal, kkmFate, s)
		chase := slices.IndexFunc(p.Rules, func(r model.Rule[kkmNode]) bool { return r.Name() == "chase" })
		p.Rules[chase] = model.Receive("chase", func(n *kkmNode) bool { return kkmFate(n.S, n.Msg) == "chase" },
			func(n *kkmNode) { n.Send(n.S.last, kkmToken{kkmChase, n.Msg.id, n.Msg.level}) })
		spec, err := KKM.Build(g, s)
		spec.System = p
		return spec, err
	}
	star, choice := topology.Star(4).WithInitiators(1, 2), recount.Set("choice", "any")
	recounttest.Check(t, KKM, star, choice, kkmSilent, recount.Only("message-bound"))
	for _, mutant := range []recount.Algorithm{heedless, keepLast} {
		recounttest.Check(t, mutant, star, choice)
		recounttest.Violates(t, "message-bound", mutant, star, choice, kkmSilent)
	}
}

func TestKKMNeedsDistinctIDs(t *testing.T) {
	recounttest.Violates(t, "unique-leader", KKM, topology.Path(2).WithIDs(1, 1))
}
