package algorithms

import (
	"math"
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

// Each phase sends at most 8n messages, and the announcement n.
func TestHirschbergSinclairElectsTheLargestInNLogNMessages(t *testing.T) {
	for n := 2; n <= 5; n++ {
		phases := 1 + int(math.Ceil(math.Log2(float64(n))))
		r := recounttest.Sweep(t, HirschbergSinclair, surveyCycles("biring", n), recount.Verify(props.MessageBound("n-log-n", 8*n*phases+n)))
		surveyWinners(t, r.Winners, n)
	}
	surveyWinners(t, recounttest.Sweep(t, HirschbergSinclair, surveyCycles("biring", 3).InitiatorSubsets()).Winners, 3)
}

// Four probes, two replies, two probes of two hops and two to announce; but node 1
// drops the second of those probes if it has heard the announcement by then.
func TestHirschbergSinclairWorksOnTwoNodes(t *testing.T) {
	surveyCost(t, "11..12", HirschbergSinclair, topology.BiRing(2))
}

func TestHirschbergSinclairNeedsNoOrientation(t *testing.T) {
	for _, ring := range []string{"hypercube:2", "edges:0-1,1-2,2-3,0-3", "edges:0-2,2-1,1-3,0-3"} {
		surveyWinners(t, recounttest.Sweep(t, HirschbergSinclair, topology.ParseFamily(ring).AllIDs()).Winners, 4)
	}
}

func TestHirschbergSinclairNeedsDistinctIDs(t *testing.T) {
	surveyRepeatedIDs(t, HirschbergSinclair, "biring:2..3")
}
