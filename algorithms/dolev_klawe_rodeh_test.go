package algorithms

import (
	"slices"
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestDolevKlaweRodehMessagesAndWinners(t *testing.T) {
	costsAndElects(t, "12 [1]", DolevKlaweRodeh, topology.Ring(3))
	costsAndElects(t, "16 [1]", DolevKlaweRodeh, topology.Ring(4))
	costsAndElects(t, "8 [3]", DolevKlaweRodeh, topology.Ring(4).WithInitiators(3))
	zigzag := topology.Ring(4).WithIDs(1, 3, 2, 4)
	costsAndElects(t, "24 [1]", DolevKlaweRodeh, zigzag)
	costsAndElects(t, "8..24 [1 2 3 4]", DolevKlaweRodeh, zigzag, recount.Set("late", "passive"))
}

func TestDolevKlaweRodehElectsTheLeastInitiatorWithinItsBound(t *testing.T) {
	alwaysElects(t, slices.Min, DolevKlaweRodeh, topology.ParseFamily("ring:1..4").AllIDs().InitiatorSubsets())
	recounttest.Sweep(t, DolevKlaweRodeh, topology.ParseFamily("ring:1..4").AllIDs(), recount.Set("late", "passive"), electionAnd("printed-bound"))
}

func TestDolevKlaweRodehNeedsDistinctIDs(t *testing.T) {
	recounttest.Violates(t, "unique-leader", DolevKlaweRodeh, topology.Ring(2).WithIDs(1, 1))
}
