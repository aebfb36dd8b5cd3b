package algorithms

import (
	"strings"
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestSinghLetsAnyInitiatorWin(t *testing.T) {
	surveyWinners(t, surveyCost(t, "3..4", Singh, topology.Complete(2)).Winners, 1, 2)
	for g := range surveyCycles("complete", 4).All() {
		surveyWinners(t, surveyCost(t, "9..18", Singh, g).Winners, 1, 2, 3, 4)
	}
	for want, initiators := range map[string][]int{"21..22": {1, 3}, "21..36": {1, 2}, "21..39": {1, 2, 3, 4}} {
		surveyWinners(t, surveyCost(t, want, Singh, topology.Complete(8).WithInitiators(initiators...)).Winners, initiators...)
	}
}

func TestSinghsLoneInitiatorSendsLinearlyManyMessages(t *testing.T) {
	for n, want := range map[int]int{2: 3, 4: 9, 8: 21, 16: 33, 32: 65} {
		if sent, clean := surveyOneRun(t, Singh, topology.Complete(n).WithInitiators(1)); sent != want || !clean {
			t.Errorf("%d nodes: %d messages, want %d; a clean election: %t", n, sent, want, clean)
		}
	}
}

func TestSinghWorksWithAnyPowerOfTwoForK(t *testing.T) {
	surveyCosts(t, "9..16", Singh, surveyCycles("complete", 4).InitiatorSubsets(), recount.Set("k", "4"))
	surveyCost(t, "17..37", Singh, topology.Complete(8).WithInitiators(1, 2, 3), recount.Set("k", "4"))
	for _, k := range []string{"1", "2", "4"} {
		recounttest.Sweep(t, Singh, topology.ParseFamily("complete:3..5"), recount.Set("k", k))
	}
}

func TestSinghWorksWhenNIsNoPowerOfTwo(t *testing.T) {
	for n, want := range map[int]string{3: "6..9", 5: "12..21", 6: "15..30", 7: "18..33"} {
		g := topology.Complete(n)
		surveyWinners(t, surveyCost(t, want, Singh, g).Winners, g.IDs()...)
	}
	recounttest.Sweep(t, Singh, surveyCycles("complete", 3).InitiatorSubsets())
	recounttest.Sweep(t, Singh, surveyCycles("complete", 5))
	if _, clean := surveyOneRun(t, Singh, topology.Complete(13)); !clean {
		t.Error("13 nodes do not elect a leader")
	}
}

func TestSinghAsPrintedElectsNobody(t *testing.T) {
	surveyFault(t, "elected", "nobody leads", Singh, topology.Complete(2), recount.Variant(printed))
}

func TestSinghFailsWithEachPrintedFaultAlone(t *testing.T) {
	two, four := topology.Complete(2), topology.Complete(4).WithInitiators(1, 2)
	for name, c := range map[string]struct {
		faults            singhFaults
		g                 topology.Graph
		k                 int
		property, problem string
	}{
		"capturesItself": {singhFaults{capturesItself: true}, two, 0, "elected", "nobody leads"},
		"stepZero":       {singhFaults{stepZero: true}, two, 0, "elected", "nobody leads"},
		"waitsAlone":     {singhFaults{waitsAlone: true}, two, 0, "elected", "nobody leads"},
		"ownerByID":      {singhFaults{ownerByID: true}, four, 0, "elected", "nobody leads"},
		"selfRedirect":   {singhFaults{selfRedirect: true}, four, 4, "termination", ""},
		"missesElected":  {singhFaults{missesElected: true}, four, 0, "elected", "can no longer learn"},
		"halts":          {singhFaults{halts: true}, four, 0, "no-leftovers", "still in a link"},
	} {
		t.Run(name, func(t *testing.T) {
			plan, err := newSinghPlan(c.g.N(), c.k)
			if err != nil {
				t.Fatal(err)
			}
			surveyFault(t, c.property, c.problem, singh(plan, c.faults), c.g)
		})
	}
}

func TestSinghRefusesWhatItCannotUse(t *testing.T) {
	for _, c := range []struct {
		option recount.Option
		want   string
	}{
		{recount.Set("k", "3"), "use a power of two from 1 to 8"},
		{recount.Set("k", "16"), "use a power of two from 1 to 8"},
		{recount.Variant(printed), "try -t complete:4"},
	} {
		if _, err := recount.Check(t.Context(), Singh, topology.Complete(6), c.option); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("the error is %v, want %q", err, c.want)
		}
	}
}

func TestSinghNeedsDistinctIDs(t *testing.T) {
	surveyRepeatedIDs(t, Singh, "complete:2")
	surveyRepeatedIDs(t, Singh, "complete:4")
}
