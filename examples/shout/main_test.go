package main

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/recount/recount"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestShoutOnAnyClique(t *testing.T) {
	cliques := recounttest.AnyInitiators(recounttest.AnyIDs(recounttest.Sized(topology.Complete, 2, 4)))
	rapid.Check(t, func(t *rapid.T) {
		recounttest.Check(t, shout(), cliques.Draw(t, "network"))
	})
}

func TestShoutNeedsAClique(t *testing.T) {
	recounttest.Violates(t, "unique-leader", shout(), topology.Path(3).WithIDs(2, 1, 3))
}

func TestNobodyHearsOfAnIDThatIsNotThere(t *testing.T) {
	known := props.Invariant("known", func(s state) int { return s.best }, func(nodes []props.At[int]) bool {
		for _, n := range nodes {
			if n.V > len(nodes) {
				return false
			}
		}
		return true
	})
	recounttest.Check(t, shout(), topology.Complete(3), recount.Verify(known))
}
