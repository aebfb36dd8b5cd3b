package algorithms

import (
	"slices"
	"strings"
	"testing"

	"github.com/recount/recount"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestFloodMaxElectsTheLargestID(t *testing.T) {
	for _, spec := range []string{"connected:1..4", "ring:1..4", "biring:2"} {
		alwaysElects(t, slices.Max, FloodMax, topology.ParseFamily(spec).AllIDs())
	}
}

func TestFloodMaxUsesEachLinkOnceARound(t *testing.T) {
	costsAndElects(t, "0 [1]", FloodMax, topology.Path(1))
	costsAndElects(t, "20 [5]", FloodMax, topology.Ring(5))
	costsAndElects(t, "12 [4]", FloodMax, topology.Complete(4))
	costsAndElects(t, "42 [6]", FloodMax, topology.Grid(2, 3))
}

func TestFloodMaxNeedsAsManyRoundsAsTheDiameter(t *testing.T) {
	recounttest.Violates(t, "agreement", floodMax(2), topology.Path(4))
}

func TestFloodMaxNeedsDistinctIDs(t *testing.T) {
	recounttest.Violates(t, "unique-leader", FloodMax, topology.Path(3).WithIDs(2, 1, 2))
}

func TestFloodMaxRefusesANetworkThatIsNotStronglyConnected(t *testing.T) {
	g := topology.FromEdges(2, []topology.Edge{{A: 0, B: 1, OneWay: true}}, nil)
	if _, err := recount.Check(t.Context(), FloodMax, g); err == nil || !strings.Contains(err.Error(), "reach every other") {
		t.Errorf("the error is %v", err)
	}
}
