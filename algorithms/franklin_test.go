package algorithms

import (
	"slices"
	"testing"

	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestFranklinElectsTheLargestInitiatorWhateverTheLabels(t *testing.T) {
	for _, spec := range []string{"biring:2..3", "complete:3", "edges:0-1,1-2,0-2"} {
		alwaysElects(t, slices.Max, Franklin, topology.ParseFamily(spec).AllIDs().InitiatorSubsets())
	}
	alwaysElects(t, slices.Max, Franklin, topology.ParseFamily("edges:0-1,1-2,2-3,0-3").AllIDs())
}

func TestFranklinSends2NMessagesARoundAndNToAnnounce(t *testing.T) {
	costsAndElects(t, "12 [2]", Franklin, topology.BiRing(4).WithInitiators(2))
	costsAndElects(t, "20 [4]", Franklin, topology.BiRing(4))
	costsAndElects(t, "28 [4]", Franklin, topology.BiRing(4).WithIDs(1, 3, 2, 4))
}

func TestFranklinNeedsDistinctIDs(t *testing.T) {
	recounttest.Violates(t, "unique-leader", Franklin, topology.BiRing(2).WithIDs(1, 1))
}
