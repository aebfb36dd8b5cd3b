package recounttest_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/recount/recount/algorithms"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestChangRobertsOnAnyRing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := recounttest.AnyInitiators(recounttest.AnyIDs(recounttest.Rings(1, 8))).Draw(t, "network")
		recounttest.Check(t, algorithms.ChangRoberts, g)
	})
}

// Generators combine. In a test, draw from one inside rapid.Check, and pass the
// network to [recounttest.Check].
func Example() {
	networks := recounttest.AnyWeights(recounttest.AnyIDs(recounttest.Trees(5, 5)))
	g := networks.Example()
	fmt.Println(g.N(), len(g.Weights()), topology.Tree.Admits(g))
	// Output: 5 4 true
}
