package algorithms

import (
	"strconv"
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/topology"
)

func TestLeLannElectsTheLargestInNSquaredMessages(t *testing.T) {
	for n := 1; n <= 5; n++ {
		r := surveyCosts(t, strconv.Itoa(n*n), LeLann, surveyCycles("ring", n).InitiatorSubsets())
		surveyWinners(t, r.Winners, n)
	}
	surveyCost(t, "25", LeLann, topology.Ring(5), recount.Only("printed-bound"))
}

func TestLeLannAsPrintedLeavesNonInitiatorsWaiting(t *testing.T) {
	trace := surveyFault(t, "elected", "node 2 can no longer learn", LeLann, topology.Ring(2).WithInitiators(1), recount.Variant(printed))
	if sent := surveySent(trace); sent != 2 {
		t.Errorf("%d messages, want 2", sent)
	}
}

func TestLeLannNeedsDistinctIDs(t *testing.T) { surveyRepeatedIDs(t, LeLann, "ring:2..3") }
