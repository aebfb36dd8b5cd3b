package algorithms

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

var (
	ghsP3     = topology.Path(3)
	ghsK3     = topology.Parse("edges:0-1=1,0-2=2,1-2=3")
	ghsP4     = topology.Parse("edges:0-1=1,1-2=3,2-3=2")
	ghsCycle8 = topology.Parse("edges:0-1=1,1-2=5,2-3=2,3-4=7,4-5=3,5-6=6,6-7=4,0-7=8")

	ghsTreeOnly = recount.Set("elect", "false")
)

// ghsClass names a graph with distinct weights up to isomorphism: the weights that
// meet at each node determine it.
func ghsClass(g topology.Graph) string {
	var nodes []string
	for pos := range g.N() {
		var weights []int
		for _, l := range g.Links(pos) {
			weights = append(weights, model.SelfAt(&g, pos).Weight(l))
		}
		slices.Sort(weights)
		nodes = append(nodes, fmt.Sprint(weights))
	}
	slices.Sort(nodes)
	return strings.Join(nodes, "")
}

// ghsWeighted returns one network for each weighted graph of a family that has at
// most so many edges.
func ghsWeighted(spec string, edges int) topology.Family {
	var graphs []topology.Graph
	seen := map[string]bool{}
	for plain := range topology.ParseFamily(spec).All() {
		if len(plain.Edges()) > edges {
			continue
		}
		for g := range topology.Of(plain).AllWeights().All() {
			if class := ghsClass(g); !seen[class] {
				seen[class], graphs = true, append(graphs, g)
			}
		}
	}
	return topology.Of(graphs...)
}

func TestGHSBuildsTheTreeAndElectsWithNMoreMessages(t *testing.T) {
	for _, c := range []struct {
		spec                              string
		least, most, level, winner, count int
	}{
		{"path:2", 6, 6, 1, 1, 13},
		{"path:3", 11, 11, 1, 1, 35},
		{"complete:3", 13, 13, 1, 1, 48},
		{"path:4", 16, 16, 1, 1, 103},
		{"edges:0-1=1,1-2=3,2-3=2", 26, 26, 2, 2, 204},
		{"star:4", 14, 16, 1, 1, 125},
		{"edges:0-1=1,1-2=3,2-3=2,0-3=4", 32, 32, 2, 2, 261},
		{"edges:0-1=1,0-2=5,0-3=4,1-2=3,1-3=6,2-3=2", 36, 36, 2, 2, 381},
		{"complete:4", 20, 22, 1, 1, 532},
		{"edges:0-1=1,1-2=3,2-3=2,3-4=4,0-4=5", 39, 39, 2, 2, 769},
		{"edges:0-1=1,0-2=5,0-3=6,0-4=7,1-2=3,1-3=8,1-4=9,2-3=2,2-4=10,3-4=4", 51, 51, 2, 2, 3678},
		{"complete:5", 29, 33, 1, 1, 11913},
		{"edges:0-1=4,1-2=6,3-4=7,4-5=5,0-3=1,1-4=2,2-5=3", 51, 51, 2, 1, 4360},
	} {
		g := topology.Parse(c.spec)
		span := func(extra int) props.Range {
			return props.Range{Min: props.Amount(c.least + extra), Max: props.Amount(c.most + extra)}
		}
		level := props.AtEnd("last-level", func(s ghsState) int { return s.level }, func(nodes []props.At[int]) bool {
			return !slices.ContainsFunc(nodes, func(n props.At[int]) bool { return n.V != c.level })
		})
		r := recounttest.Check(t, GHS, g, ghsTreeOnly, recount.Unreduced(), recount.Verify(level), recount.Measure(props.Messages))
		if got := r.Measures[props.Messages]; got != span(0) || r.States.Int64() != int64(c.count) {
			t.Errorf("%s: %v messages and %d states, want %v and %d", c.spec, got, r.States, span(0), c.count)
		}
		costsAndElects(t, fmt.Sprint(span(g.N()), []int{c.winner}), GHS, g)
	}
}

func TestGHSFiresEveryRuleOnItsDefaultNetwork(t *testing.T) {
	if r := recounttest.Check(t, GHS, GHS.DefaultNetwork()); len(r.NeverFired) > 0 {
		t.Errorf("%v never fired", r.NeverFired)
	}
}

func TestGHSEagerRetriesCanSaveMessages(t *testing.T) {
	star := topology.Star(4).WithInitiators(4)
	costsAndElects(t, "14..16 []", GHS, star, ghsTreeOnly)
	costsAndElects(t, "14 []", GHS, star, ghsTreeOnly, recount.Set("later", "eager"))
}

func TestGHSHoldsOnEveryWeightedGraphUpToFourNodes(t *testing.T) {
	recounttest.Sweep(t, GHS, ghsWeighted("connected:2..4", 6))
	recounttest.Sweep(t, GHS, ghsWeighted("connected:2..4", 4), recount.Set("later", "eager"))
	recounttest.Sweep(t, GHS, ghsWeighted("connected:2..4", 3).InitiatorSubsets())
	recounttest.Sweep(t, GHS, ghsWeighted("connected:2..4", 3), ghsTreeOnly, recount.Only("fragment-size", "theorem-bound", "printed-bound"))
	recounttest.Check(t, GHS, topology.BiRing(2))
}

func TestGHSDeadlocksUnderTwoReadingsOfLater(t *testing.T) {
	for _, c := range []struct {
		later string
		g     topology.Graph
		steps int
	}{{"block", ghsP3, 7}, {"lazy", ghsP4, 28}} {
		trace := recounttest.Violates(t, "core-stops", GHS, c.g, recount.Set("later", c.later), recount.Unreduced())
		if len(trace.Steps) != c.steps {
			t.Errorf("later=%s deadlocks in %d steps, want %d", c.later, len(trace.Steps), c.steps)
		}
	}
}

func TestGHSFailsOnSoManyWeightedGraphs(t *testing.T) {
	for _, c := range []struct {
		later, spec string
		edges       int
		fail, of    int64
	}{
		{"block", "connected:4", 6, 63, 79},
		{"lazy", "connected:2..3", 3, 0, 3},
		{"lazy", "connected:4", 6, 1, 79}, // ghsP4, as the test above shows
	} {
		r, err := recount.Sweep(t.Context(), GHS, ghsWeighted(c.spec, c.edges), recount.Set("later", c.later), recount.KeepGoing())
		if err != nil || r.Violations != c.fail || r.Instances != c.of {
			t.Errorf("later=%s on %s: %d of %d fail (error %v), want %d of %d", c.later, c.spec, r.Violations, r.Instances, err, c.fail, c.of)
		}
	}
}

func TestGHSExceedsThePrintedBoundOnTheEightCycle(t *testing.T) {
	recounttest.Violates(t, "printed-bound", GHS, ghsCycle8)
	costsAndElects(t, "90 []", GHS, ghsCycle8, ghsTreeOnly, recount.Only("theorem-bound"))
}

func TestGHSNeedsDistinctWeights(t *testing.T) {
	recounttest.Violates(t, "minimum-tree", GHS, topology.Path(4).WithWeights(1, 2, 1))
	// Each node's lowest link leads to the next node, so they connect in a circle.
	recounttest.Violates(t, "core-stops", GHS, topology.Complete(3).WithWeights(1, 1, 1))
	// Here it leads to the lowest neighbour, and any minimum tree will do.
	for _, weights := range [][]int{{1, 1, 1}, {1, 1, 2}, {1, 2, 1}, {2, 1, 1}, {1, 2, 2}, {2, 1, 2}, {2, 2, 1}} {
		recounttest.Check(t, GHS, ghsK3.WithWeights(weights...))
	}
}

func TestGHSTakesAnyWeightButInfinity(t *testing.T) {
	recounttest.Check(t, GHS, ghsP4.WithWeights(-5, int(ghsInfinity)-1, 0))
	if _, err := recount.Check(t.Context(), GHS, ghsP3.WithWeights(1, int(ghsInfinity))); err == nil {
		t.Error("an infinite weight was accepted")
	}
}

func TestGHSMinimumTreeRejectsEveryOtherMarking(t *testing.T) {
	const b, r = ghsBranch, ghsRejected
	for _, marks := range [][]ghsMark{{b, r, b}, {r, b, b}, {b, b, b}, {b, r, r}, {b, b, ghsBasic}} {
		if ghsIsMinimumTree(ghsK3, marks) {
			t.Errorf("%v passes for the minimum tree of the triangle", marks)
		}
	}
}

// ghsMutants is GHS with mistakes that the lecture does not ask about.
func ghsMutants() recount.Algorithm {
	discard := func(then func(*ghsNode)) func(*ghsNode) {
		return func(n *ghsNode) { n.S.stach[n.From] = ghsRejected; then(n) }
	}
	mutants := []ghsVariant{
		{name: "keep-bestwt", rule: model.Receive("initiate", ghsIs(ghsInitiate), func(n *ghsNode) { n.S.bestch = model.None; ghsJoin(n) })},
		{name: "keep-bestch", rule: model.Receive("initiate", ghsIs(ghsInitiate), func(n *ghsNode) { n.S.bestwt = ghsInfinity; ghsJoin(n) })},
		{name: "hasty-merge", rule: model.Receive("merge", func(n *ghsNode) bool { return n.Msg.kind == ghsConnect && n.Msg.level == n.S.level }, ghsMerge)},
		{name: "hasty-report", rule: model.Receive("hasty report", func(n *ghsNode) bool {
			return n.Msg.kind == ghsReport && n.From == n.S.father && n.Msg.weight == ghsInfinity && n.S.bestwt == ghsInfinity
		}, func(n *ghsNode) { n.S.stopped = true; n.Halt() })},
		{name: "reject-branch", rule: model.Receive("reject", ghsIs(ghsReject), discard(ghsProbe))},
		{name: "reject-branch", rule: model.Receive("crossed tests", ghsCrossedTests, discard(ghsProbe))},
		{name: "reject-branch", rule: model.Receive("inner test", func(n *ghsNode) bool { return ghsInnerTest(n) && n.From != n.S.testch }, discard(ghsSendReject))},
		{name: "absorb-found", rule: model.Receive("absorb", ghsLowerConnect, func(n *ghsNode) { ghsAbsorb(n, ghsFound) })},
		{name: "absorb-find", rule: model.Receive("absorb", ghsLowerConnect, func(n *ghsNode) { ghsAbsorb(n, ghsFind) })},
	}
	a := GHS
	a.Variants = ghsVersions()
	for _, m := range mutants {
		a.Variants = append(a.Variants, recount.Version{Name: m.name})
	}
	a.Build = func(g topology.Graph, s recount.Settings) (recount.Spec, error) {
		return ghsBuild(g, s, slices.Concat(ghsVariants, mutants))
	}
	return a
}

func TestGHSMutantsFailFirstOnTheseGraphs(t *testing.T) {
	for _, c := range []struct {
		variant, property string
		g                 topology.Graph
	}{
		{"noreset", "core-stops", ghsP4},
		{"keep-bestwt", "core-stops", ghsP4},
		{"hasty-test", "no-surprises", ghsP3},
		{"hasty-test", "branch-edges", ghsK3},
		{"reject-and-test", "no-leftovers", ghsK3},
		{"no-retest", "core-stops", ghsK3},
		{"keep-testch", "core-stops", ghsP4},
		{"hasty-merge", "fragment-size", ghsP3},
		{"hasty-merge", "core-stops", ghsP3},
		{"hasty-report", "core-stops", ghsP3},
		{"reject-branch", "reject-edges", ghsP3},
		{"absorb-found", "core-stops", ghsP3},
		{"absorb-find", "no-leftovers", topology.Parse("edges:0-1=1,1-2=3,2-3=2,2-4=4")},
	} {
		t.Run(c.variant, func(t *testing.T) {
			recounttest.Violates(t, c.property, ghsMutants(), c.g, recount.Variant(c.variant), ghsTreeOnly)
			smaller := ghsWeighted(fmt.Sprintf("connected:2..%d", c.g.N()-1), 4)
			recounttest.Sweep(t, ghsMutants(), smaller, recount.Variant(c.variant), ghsTreeOnly)
		})
	}
}

func TestGHSHarmlessVariantsHoldOnSmallGraphs(t *testing.T) {
	all := ghsWeighted("connected:2..4", 3)
	for _, variant := range []string{"unequal-merge", "higher-connect", "foreign-report", "always-reject", "keep-bestch"} {
		recounttest.Sweep(t, ghsMutants(), all, recount.Variant(variant))
		recounttest.Check(t, ghsMutants(), GHS.DefaultNetwork(), recount.Variant(variant))
	}
	costsAndElects(t, "15 []", GHS, ghsK3, recount.Variant("always-reject"), ghsTreeOnly)
}
