package algorithms

import (
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestFlocchiniMansElectsTheLargest(t *testing.T) {
	surveyWinners(t, surveyCosts(t, "3", FlocchiniMans, surveyOrders("hypercube", 1).InitiatorSubsets()).Winners, 2)
	surveyWinners(t, surveyCosts(t, "9..11", FlocchiniMans, surveyCycles("hypercube", 2).InitiatorSubsets()).Winners, 4)
	surveyWinners(t, surveyCost(t, "21", FlocchiniMans, topology.Hypercube(3)).Winners, 8)
	if sent, clean := surveyOneRun(t, FlocchiniMans, topology.Hypercube(4)); sent != 45 || !clean {
		t.Errorf("16 nodes: %d messages, want 45; a clean election: %t", sent, clean)
	}
}

func TestFlocchiniMansAttainsItsPrintedBound(t *testing.T) {
	for want, g := range map[string]topology.Graph{
		"3":  topology.Hypercube(1),
		"11": topology.Hypercube(2).WithIDs(1, 2, 4, 3),
		"31": topology.Hypercube(3).WithIDs(8, 1, 2, 3, 4, 6, 7, 5),
	} {
		surveyCost(t, want, FlocchiniMans, g, recount.Only("printed-bound", "elected", "no-leftovers"))
		if _, bounds, err := FlocchiniMans.Properties(g); err != nil || bounds[0].Doc() != "no run sends more than "+want+" messages" {
			t.Errorf("%v: the bound is not %s: %v", g, want, err)
		}
	}
}

func TestFlocchiniMansAsPrintedElectsNobody(t *testing.T) {
	surveyFault(t, "elected", "nobody leads", FlocchiniMans, topology.Hypercube(2), recount.Variant(printed))
}

func TestFlocchiniMansFailsWithEachPrintedFaultAlone(t *testing.T) {
	t.Run("putsOff", func(t *testing.T) {
		surveyFault(t, "elected", "nobody leads", flocchiniMans(fmFaults{putsOff: true}), topology.Hypercube(2))
	})
	t.Run("wrongLink", func(t *testing.T) {
		p := flocchiniMans(fmFaults{wrongLink: true})
		recounttest.Sweep(t, p, surveyOrders("hypercube", 2))
		surveyFault(t, "elected", "can no longer learn", p, topology.Hypercube(3).WithIDs(1, 2, 3, 4, 5, 6, 8, 7))
	})
	t.Run("halts", func(t *testing.T) {
		p := flocchiniMans(fmFaults{halts: true})
		recounttest.Sweep(t, p, surveyOrders("hypercube", 2))
		surveyFault(t, "elected", "can no longer learn", p, topology.Hypercube(3).WithIDs(8, 1, 3, 2, 4, 6, 7, 5))
	})
}

func TestFlocchiniMansNeedsDistinctIDs(t *testing.T) {
	surveyRepeatedIDs(t, FlocchiniMans, "hypercube:1..2")
}
