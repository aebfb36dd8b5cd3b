package algorithms

import (
	"slices"
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestPetersonElectsTheLargest(t *testing.T) {
	for i, want := range []string{"2", "7", "11", "15..20", "19..26", "23..33"} {
		surveyWinners(t, surveyCosts(t, want, Peterson, surveyCycles("ring", i+1)).Winners, i+1)
	}
}

func TestPetersonsCostDependsOnlyOnTheOrderOfIDs(t *testing.T) {
	for g := range surveyCycles("ring", 4).All() {
		cost := recounttest.Check(t, Peterson, g, recount.Measure(props.Messages)).Measures[props.Messages].Max
		surveyCosts(t, cost.String(), Peterson, topology.Of(g).InitiatorSubsets())
	}
}

func TestPetersonsPrintedBoundLeavesOutTheLastTrip(t *testing.T) {
	for n, holds := range map[int]bool{1: false, 2: false, 3: false, 4: true, 5: false, 6: false} {
		if failures := surveyFailures(t, Peterson, surveyCycles("ring", n), recount.Only("printed-bound")); (failures == 0) != holds {
			t.Errorf("%d rings of %d exceed the bound", failures, n)
		}
	}
	surveyCost(t, "26", Peterson, topology.Ring(5).WithIDs(1, 3, 2, 4, 5))
}

func TestPetersonAsPrintedAnnouncesTwice(t *testing.T) {
	for want, g := range map[int]topology.Graph{8: topology.Ring(2), 21: topology.Ring(4).WithIDs(1, 3, 2, 4)} {
		if sent := surveySent(surveyFault(t, "no-leftovers", "still in a link", Peterson, g, recount.Variant(printed))); sent != want {
			t.Errorf("%v: %d messages, want %d", g, sent, want)
		}
	}
	for n, want := range map[int]int{3: 0, 5: 16} {
		if got := surveyFailures(t, Peterson, surveyCycles("ring", n), recount.Variant(printed)); got != want {
			t.Errorf("%d rings of %d fail, want %d", got, n, want)
		}
	}
	recounttest.Sweep(t, Peterson, surveyCycles("ring", 5), recount.Variant(printed), recount.Only("unique-leader", "elected"))
}

func TestPetersonsProseElectsTwoLeaders(t *testing.T) {
	surveyFault(t, "unique-leader", "nodes 1 and 2 lead", Peterson, topology.Ring(2), recount.Variant(petersonProse))
	surveyFault(t, "unique-leader", "nodes 3 and 4 lead", Peterson, topology.Ring(4).WithIDs(1, 3, 2, 4), recount.Variant(petersonProse))
}

func TestPetersonsProseTestOfSurvivalElectsASmallerID(t *testing.T) {
	type node = model.Node[petersonState, ballot]
	p := peterson(recount.Working)
	second := slices.IndexFunc(p.Rules, func(r model.Rule[node]) bool { return r.Name() == "second" })
	p.Rules[second] = model.Receive("second", func(n *node) bool {
		return n.Msg.kind == elect && n.Msg.id != n.ID && n.S.mode == petersonSecond
	}, func(n *node) {
		if n.S.tid >= max(n.S.ntid, n.Msg.id) {
			n.S = petersonState{mode: petersonFirst, tid: n.S.ntid}
			n.Send(model.Next, ballot{elect, n.S.tid})
		} else {
			n.S = petersonState{mode: petersonRelay}
		}
	})
	surveyWinners(t, recounttest.Check(t, p, topology.Ring(3)).Winners, 2)
}

func TestPetersonNeedsDistinctIDs(t *testing.T) { surveyRepeatedIDs(t, Peterson, "ring:2..3") }
