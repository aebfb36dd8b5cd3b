package algorithms

import (
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/topology"
)

func TestTelElectsTheLargest(t *testing.T) {
	surveyWinners(t, surveyCosts(t, "3", TelHypercube, surveyOrders("hypercube", 1).InitiatorSubsets()).Winners, 2)
	surveyWinners(t, surveyCosts(t, "9..11", TelHypercube, surveyCycles("hypercube", 2).InitiatorSubsets()).Winners, 4)
	surveyWinners(t, surveyCost(t, "23", TelHypercube, topology.Hypercube(3)).Winners, 8)
	surveyWinners(t, surveyCost(t, "31", TelHypercube, topology.Hypercube(3).WithIDs(8, 1, 2, 3, 4, 7, 6, 5)).Winners, 8)
	for d, want := range map[int]int{4: 51, 5: 111} {
		if sent, clean := surveyOneRun(t, TelHypercube, topology.Hypercube(d)); sent != want || !clean {
			t.Errorf("%d dimensions: %d messages, want %d; a clean election: %t", d, sent, want, clean)
		}
	}
}

func TestTelKeepsWithinItsPrintedSum(t *testing.T) {
	for i, want := range []int{6, 17, 41, 91, 195} {
		if got := telPrintedSum(i + 1); got != want {
			t.Errorf("%d dimensions: the sum is %d, want %d", i+1, got, want)
		}
	}
	surveyCost(t, "11", TelHypercube, topology.Hypercube(2).WithIDs(1, 2, 4, 3), recount.Only("printed-bound"))
}

func TestTelAsPrintedElectsNobody(t *testing.T) {
	surveyFault(t, "elected", "nobody leads", TelHypercube, topology.Hypercube(2), recount.Variant(printed))
}

func TestTelFailsWithEachPrintedFaultAlone(t *testing.T) {
	t.Run("putsOff", func(t *testing.T) {
		surveyFault(t, "elected", "nobody leads", telHypercube(telFaults{putsOff: true}), topology.Hypercube(2))
	})
	t.Run("forgets", func(t *testing.T) {
		surveyFault(t, "elected", "nobody leads", telHypercube(telFaults{forgets: true}), topology.Hypercube(3).WithIDs(1, 8, 2, 3, 7, 4, 6, 5))
	})
	t.Run("halts", func(t *testing.T) {
		surveyFault(t, "elected", "can no longer learn", telHypercube(telFaults{halts: true}), topology.Hypercube(3).WithIDs(8, 1, 2, 3, 4, 7, 6, 5))
	})
	t.Run("spreadsRows", func(t *testing.T) {
		// The challenge of node 16 meets the row of node 32 two hops from it.
		ids := topology.Hypercube(5).IDs()
		ids[28], ids[31] = ids[31], ids[28]
		g := topology.Hypercube(5).WithIDs(ids...)
		working, clean := surveyOneRun(t, TelHypercube, g)
		sent, harmless := surveyOneRun(t, telHypercube(telFaults{spreadsRows: true}), g)
		t.Logf("%v: %d messages, against %d", g, sent, working)
		if !clean || harmless || sent <= working {
			t.Errorf("a clean election: %t with the fault, %t without", harmless, clean)
		}
	})
}

func TestTelNeedsDistinctIDs(t *testing.T) { surveyRepeatedIDs(t, TelHypercube, "hypercube:1..2") }
