package algorithms

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/recount/recount"
	"github.com/recount/recount/internal/seeded"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

var huangDistinct = props.Where(func(label int) int { return label }, func(nodes []props.At[int]) bool {
	seen := map[int]bool{}
	for _, node := range nodes {
		seen[node.V] = true
	}
	return len(seen) == len(nodes)
})

func TestHuangWorstCases(t *testing.T) {
	stabilizationTable(t, Huang, `
		biring:2  1/1/1    diverges  diverges
		biring:3  3/3/2    diverges  diverges
		biring:5  15/15/7  diverges  diverges`)
}

func TestHuangHaltsOnCompositeRings(t *testing.T) {
	if got := stabilizationWorst(t, Huang, topology.BiRing(4)); got != "halts" {
		t.Errorf("4 nodes: got %s, want it to halt", got)
	}
	for _, engine := range stabilizationEngines {
		surveyFault(t, "convergence", "no step is possible", Huang, topology.BiRing(6), engine)
	}
	for leaders, labels := range map[string][]int{
		"with nodes 1 and 3 leading": {0, 2, 0, 2},
		"with no leader":             {1, 3, 1, 3},
		"with nodes 1 and 4 leading": {0, 2, 4, 0, 2, 4},
	} {
		trace := surveyFault(t, "convergence", leaders, Huang, topology.BiRing(len(labels)), recount.From(labels), recount.Fairness(model.Weak))
		if len(trace.Steps) > 0 {
			t.Errorf("%v is not silent", labels)
		}
	}
}

func TestHuangHasFourSilentFailuresOnFourNodes(t *testing.T) {
	silent := recount.Algorithm{Build: func(topology.Graph, recount.Settings) (recount.Spec, error) {
		return stabilizing(huang(4), props.Enabled(0)), nil
	}}
	if got := stabilizationLegitimate(t, silent, topology.BiRing(4)) - stabilizationLegitimate(t, Huang, topology.BiRing(4)); got != 4 {
		t.Errorf("%d silent configurations are illegitimate, want 4", got)
	}
}

func TestHuangDivergesIfNeighboursMoveTogether(t *testing.T) {
	for n := 2; n <= 7; n++ {
		stabilizationLoopsThrough(t, make([]int, n), Huang, topology.BiRing(n), recount.Daemon(model.Synchronous))
	}
	recounttest.Check(t, Huang, topology.BiRing(5), recount.Daemon(model.LocallyCentral))
}

func TestHuangLegitimacyIsSilenceWithDistinctLabels(t *testing.T) {
	for n := 2; n <= 5; n++ {
		stabilizationMeans(t, Huang, topology.BiRing(n), huangDistinct)
	}
	for _, n := range []int{2, 3} {
		if got := stabilizationLegitimate(t, Huang, topology.BiRing(n)); got != n*(n-1) {
			t.Errorf("%d nodes: %d are legitimate, want %d", n, got, n*(n-1))
		}
	}
}

func TestHuangDistinctLabelsAloneAreNotClosed(t *testing.T) {
	distinct := recount.Verify(props.Stabilizes(huangDistinct)...)
	recounttest.Check(t, huang(3), topology.BiRing(3), distinct)
	recounttest.Violates(t, "closure", huang(4), topology.BiRing(4), distinct)
	recounttest.Violates(t, "closure", huang(5), topology.BiRing(5), distinct)
}

func TestHuangTakesMoreThanLinearlyManySteps(t *testing.T) {
	for _, n := range []int{3, 5, 7} {
		g, worst := topology.BiRing(n), (n*n*n-n)/8
		if got := stabilizationSteps(t, Huang, g); got != worst {
			t.Errorf("%d nodes: %d steps, want %d", n, got, worst)
		}
		equal := recounttest.Check(t, Huang, g, recount.From(make([]int, n)), recount.Measure(props.Steps)).Measures[props.Steps]
		if int(equal.Min) < n*(n-1)/2 || int(equal.Max) != worst {
			t.Errorf("%d equal labels: %v steps, want at least %d and at worst %d", n, equal, n*(n-1)/2, worst)
		}
	}
}

func TestHuangFigure44IsSoundWithSevenReadAsTwo(t *testing.T) {
	r := recounttest.Check(t, Huang, topology.BiRing(5), recount.From([]int{1, 2, 1, 2, 3}), recount.Measure(props.Steps), recount.Extremes())
	steps := r.Measures[props.Steps]
	t.Log(steps.MaxRun)
	if end := stabilizationNumbers(t, steps.MaxRun.Final); steps.String() != "6" || !slices.Equal(end, []int{2, 4, 1, 3, 0}) {
		t.Errorf("%v steps lead to %v, want 6 and [2 4 1 3 0]", steps, end)
	}
}

func TestHuangElectsNobodyIfLabelsAreNotReduced(t *testing.T) {
	unreduced := huang(2)
	unreduced.Starts = [][]int{{2, 1}}
	surveyFault(t, "convergence", "with no leader", unreduced, topology.BiRing(2), recount.Verify(props.Stabilizes(huangElected)...))
}

func TestHuangFromRandomStarts(t *testing.T) {
	g := topology.BiRing(11)
	seeded.Check(t, 8, func(t *rapid.T) {
		start := recounttest.Configurations(Huang, g).Draw(t, "offsets")
		for pos := range start { // rapid favours zeros, and nearly equal labels have by far the most runs
			start[pos] = (start[pos] + 5*pos) % g.N()
		}
		r := recounttest.Check(t, Huang, g, recount.From(start), recount.Measure(props.Steps), recount.Extremes())
		labels := stabilizationNumbers(t, r.Measures[props.Steps].MaxRun.Final)
		if !slices.Equal(slices.Sorted(slices.Values(labels)), below(g.N())) {
			t.Fatalf("it ends with the labels %v", labels)
		}
	})
}

func TestHuangRefusals(t *testing.T) {
	stabilizationRefuses(t, "huang needs a two-way ring, with its nodes in order: try -t biring:5", Huang, "ring:5")
	stabilizationRefuses(t, "huang would have 2053 nodes with 2053 labels each, and at most 4194304 fit in all: use a smaller ring", Huang, "biring:2053")
}
