package algorithms

import (
	"fmt"
	"slices"
	"testing"

	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestTreeElectionElectsTheLeastOfAllWithExactly4NMinus4Messages(t *testing.T) {
	for g := range topology.ParseFamily("trees:2..3").AllIDs().InitiatorSubsets().All() {
		costsAndElects(t, fmt.Sprint(4*g.N()-4, []int{1}), TreeElection, g)
	}
	costsAndElects(t, "12 [1]", TreeElection, topology.Star(4).WithIDs(4, 2, 1, 3))
}

func TestTreeElectionKeepsItsBoundOnLargerTrees(t *testing.T) {
	alwaysElects(t, slices.Min, TreeElection, topology.ParseFamily("trees:4..6").Descending())
}

func TestTreeElectionNeedsDistinctIDs(t *testing.T) {
	recounttest.Violates(t, "unique-leader", TreeElection, topology.Path(3).WithIDs(1, 2, 1))
}
