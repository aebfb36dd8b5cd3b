package algorithms

import (
	"fmt"
	"slices"
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestTarrySpansEveryGraphWithTwoMessagesAnEdge(t *testing.T) {
	for _, spec := range []string{"connected:2..4", "trees:5", "biring:2..5"} {
		for g := range topology.ParseFamily(spec).All() {
			for _, root := range g.IDs() {
				costsAndElects(t, fmt.Sprint(2*len(g.Edges()), " []"), Tarry, g.WithInitiators(root), recount.Set("choice", "any"))
			}
		}
	}
}

// tarryTrees returns the trees that runs end with, as each node's father's id.
func tarryTrees(t *testing.T, g topology.Graph, choice string) (trees []string) {
	t.Helper()
	collect := props.AtEnd("collect", func(s tarryState) model.Link { return s.father }, func(nodes []props.At[model.Link]) bool {
		var fathers []int
		for _, n := range nodes[1:] {
			fathers = append(fathers, n.Peer(n.V))
		}
		trees = append(trees, fmt.Sprint(fathers))
		return true
	})
	recounttest.Check(t, Tarry, g, recount.Set("choice", choice), recount.Verify(collect), recount.Workers(1))
	slices.Sort(trees)
	return slices.Compact(trees)
}

func TestTarryTreeDependsOnTheChoices(t *testing.T) {
	for spec, want := range map[string]int{"complete:3": 2, "biring:4": 2, "complete:4": 12} {
		if trees := tarryTrees(t, topology.Parse(spec), "any"); len(trees) != want {
			t.Errorf("%s has the trees %v, want %d", spec, trees, want)
		}
	}
	if trees := tarryTrees(t, topology.Complete(4), "lowest"); !slices.Equal(trees, []string{"[1 2 3]"}) {
		t.Errorf("choice=lowest gives the trees %v, want the path 1, 2, 3, 4", trees)
	}
}

func TestTarryMustKeepTheFatherForLast(t *testing.T) {
	fatherless := func(self model.Self, s traversalState) []model.Link {
		s.father = model.None
		return tarryTraversal(self, s)
	}
	recounttest.Violates(t, "spanning-tree", tarry(fatherless, true), topology.Path(3).WithInitiators(1), recount.Verify(tarrySpanningTree()))
}
