package algorithms

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/props"
	"github.com/recount/recount/recounttest"
	"github.com/recount/recount/topology"
)

func TestBFSTreeWorstCases(t *testing.T) {
	stabilizationTable(t, BFSTree, `
		path:4    11/11/3  11/13/3  3/9/3
		biring:4  12/12/3  12/14/3  3/8/3`)
}

func TestBFSTreeOnAllSmallGraphs(t *testing.T) {
	distributed := recount.Daemon(model.Distributed) // it has the runs of all the others
	recounttest.Sweep(t, BFSTree, topology.ParseFamily("connected:2..3").AllRoots(), distributed)
	recounttest.Sweep(t, BFSTree, topology.ParseFamily("connected:4"), distributed)
}

func TestBFSTreeLegitimacyIsTrueDistancesAndCloserParents(t *testing.T) {
	shortest := props.Where(func(s bfsTreeState) bfsTreeState { return s }, func(nodes []props.At[bfsTreeState]) bool {
		root := slices.IndexFunc(nodes, func(node props.At[bfsTreeState]) bool { return node.Initiator })
		hops := map[int]int{root: 0}
		for queue := []int{root}; len(queue) > 0; queue = queue[1:] {
			node := nodes[queue[0]]
			if node.V.distance != hops[node.Pos] || node.Pos != root && nodes[node.PeerPos(node.V.parent)].V.distance != node.V.distance-1 {
				return false
			}
			for _, l := range node.Links {
				if _, seen := hops[node.PeerPos(l)]; !seen {
					hops[node.PeerPos(l)], queue = hops[node.Pos]+1, append(queue, node.PeerPos(l))
				}
			}
		}
		return true
	})
	for g := range topology.ParseFamily("connected:2..4").All() {
		stabilizationMeans(t, BFSTree, g.WithInitiators(2), shortest)
	}
}

func TestBFSTreeFromRandomStarts(t *testing.T) {
	withinBound := func(t *rapid.T, g topology.Graph, r recount.Result) {
		if rounds := int(r.Measures[props.Rounds].Max); rounds > g.N() {
			t.Fatalf("%d nodes take %d rounds", g.N(), rounds)
		}
	}
	stabilizationFromAnywhere(t, BFSTree, recounttest.AnyRoot(recounttest.Connected(15, 20)), []model.Daemon{model.Synchronous}, withinBound)
	stabilizationFromAnywhere(t, BFSTree, recounttest.AnyRoot(recounttest.Connected(5, 6)), []model.Daemon{model.Central}, withinBound)
}

func TestBFSTreeRefusesTooManyStates(t *testing.T) {
	stabilizationRefuses(t, "bfs-tree would have 2000 nodes with 4000 states or so each, and at most 4194304 fit in all: use a smaller network", BFSTree, "biring:2000")
}
