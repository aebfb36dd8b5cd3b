package topology_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/recount/recount/topology"
)

func neighbours(g topology.Graph, pos int) (text string) {
	for _, l := range g.Links(pos) {
		far, edge, _ := g.Across(pos, l)
		text += fmt.Sprintf("%d:%d=%d ", l, far, g.Weight(edge))
	}
	return strings.TrimSpace(text)
}

func TestLinksAndDefaultWeights(t *testing.T) {
	for spec, want := range map[string]string{ // link:position=weight, at position 2
		"ring:3":                   "0:0=3",
		"biring:3":                 "0:1=3 1:0=2",
		"path:4":                   "0:1=2 1:3=3",
		"star:4":                   "0:0=2",
		"complete:4":               "1:3=6 2:0=2 3:1=4",
		"hypercube:2":              "0:3=4 1:0=2",
		"grid:2x3":                 "0:1=3 1:5=5",
		"edges:3-2=9,2>0=4,1-2=-1": "0:0=4 1:1=-1 2:3=9",
	} {
		g := topology.Parse(spec)
		if got := neighbours(g, 2); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
		g = g.Descending().WithInitiators(2)
		if back := g.Describe().Graph(); !cmp.Equal(g.Channels(), back.Channels()) || !cmp.Equal(g.Describe(), back.Describe()) {
			t.Errorf("%v is rebuilt as %v", g, back)
		}
	}
}

func TestMistakesNameTheCause(t *testing.T) {
	for want, err := range map[string]error{
		"unknown topology":     topology.Parse("torus:3").Err(),
		"use 1 to 10000 nodes": topology.Parse("ring:0").Err(),
		"at most 10000 nodes":  topology.Parse("ring:99999999999999999999").Err(),
		"more than 100000":     topology.Complete(10_000).Err(),
		"rows and columns":     topology.Parse("grid:3").Err(),
		"disconnected":         topology.Parse("edges:1-2,2-3").Err(),
		"given twice":          topology.Parse("edges:0-1,1-0").Err(),
		"to itself":            topology.Parse("edges:0-0").Err(),
		"1 weights for 2":      topology.Parse("edges:0-1=3,1-2").Err(),
		"2 ids for 3 nodes":    topology.Ring(3).WithIDs(1, 2).WithInitiators(1).Err(),
		"no node's id":         topology.Ring(3).WithInitiators(4).Err(),
		"no network given":     topology.Graph{}.Err(),
		"use sweep":            topology.Parse("ring:3..5").Err(),
		"from small to large":  topology.ParseFamily("ring:5..3").Err(),
		"is out of range":      topology.ParseFamily("connected:30").Err(),
		"1 to 13 dimensions":   topology.ParseFamily("hypercube:1..99999999999999999999").Err(),
		"more than 1e+12":      topology.ParseFamily("ring:500").AllIDs().Err(),
		"need distinct ids":    slices.Collect(topology.ParseFamily("ring:2").WithIDs(1, 1).InitiatorSubsets().All())[0].Err(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFamilyHasEachInstanceOnceAndSmallestFirst(t *testing.T) {
	for want, family := range map[int]topology.Family{
		3720:             topology.ParseFamily("ring:5").AllIDs().InitiatorSubsets(),
		1 + 2 + 6 + 21:   topology.ParseFamily("connected:2..5"),
		2*6 + 2*24 + 840: topology.ParseFamily("connected:4").AllWeights(),
		6 * 6:            topology.ParseFamily("trees:6").AllRoots(),
		6:                topology.ParseFamily("grid:1..2x2..4"),
	} {
		seen, nodes := map[string]bool{}, 0
		for g := range family.All() {
			if seen[g.String()] || g.N() < nodes {
				t.Fatalf("%v is repeated or out of order", g)
			}
			seen[g.String()], nodes = true, g.N()
		}
		if len(seen) != want || family.Len() != int64(want) {
			t.Errorf("got %d instances, and a length of %d; want %d", len(seen), family.Len(), want)
		}
	}
}

func ExampleParseFamily() {
	for g := range topology.ParseFamily("ring:1..2").AllIDs().InitiatorSubsets().All() {
		fmt.Println(g)
	}
	// Output:
	// ring:1 --initiators 1
	// ring:2 --initiators 1
	// ring:2 --initiators 2
	// ring:2 --initiators 1,2
	// ring:2 --ids 2,1 --initiators 2
	// ring:2 --ids 2,1 --initiators 1
	// ring:2 --ids 2,1 --initiators 1,2
}
