package recounttest

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/recount/recount"
	"github.com/recount/recount/model"
	"github.com/recount/recount/topology"
)

// Networks is a rapid generator of networks.
type Networks = *rapid.Generator[topology.Graph]

// Sized draws graph(n), such as [topology.Complete], for n from least to most.
func Sized(graph func(n int) topology.Graph, least, most int) Networks {
	return rapid.Map(rapid.IntRange(least, most), graph)
}

// Rings draws one-way rings of least to most nodes.
func Rings(least, most int) Networks { return Sized(topology.Ring, least, most) }

// BiRings draws two-way rings of least to most nodes.
func BiRings(least, most int) Networks { return Sized(topology.BiRing, least, most) }

// Trees draws trees of least to most nodes.
func Trees(least, most int) Networks { return grown(least, most, 1) }

// Connected draws connected graphs of least to most nodes.
func Connected(least, most int) Networks { return grown(least, most, most) }

// grown draws graphs node by node, joining each to at most so many earlier ones.
// Shrinking can then drop any node or edge, and the graph stays connected. The
// nodes are shuffled afterwards, so every numbering of positions can occur.
func grown(least, most, joins int) Networks {
	node := rapid.SliceOfN(rapid.IntRange(0, max(most-2, 0)), 1, joins)
	return rapid.Custom(func(t *rapid.T) topology.Graph {
		nodes := rapid.SliceOfN(node, max(least-1, 0), max(most-1, 0)).Draw(t, "edges")
		position := shuffled(t, len(nodes)+1, "positions")
		var edges []topology.Edge
		for i, earlier := range nodes {
			for _, k := range earlier {
				if e := (topology.Edge{A: position[k%(i+1)] - 1, B: position[i+1] - 1}); !slices.Contains(edges, e) {
					edges = append(edges, e)
				}
			}
		}
		return topology.FromEdges(len(position), edges, nil)
	})
}

// shuffled draws an order of 1..n, which shrinks toward ascending.
func shuffled(t *rapid.T, n int, label string) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i + 1
	}
	return rapid.Permutation(numbers).Draw(t, label)
}

func labelled(networks Networks, label func(*rapid.T, topology.Graph) topology.Graph) Networks {
	return rapid.Custom(func(t *rapid.T) topology.Graph {
		g := networks.Draw(t, "network")
		if g.Err() != nil {
			return g
		}
		return label(t, g)
	})
}

// AnyIDs gives networks the ids 1..N in any order.
func AnyIDs(networks Networks) Networks {
	return labelled(networks, func(t *rapid.T, g topology.Graph) topology.Graph { return g.WithIDs(shuffled(t, g.N(), "ids")...) })
}

// AnyWeights gives networks the weights 1..E in any order.
func AnyWeights(networks Networks) Networks {
	return labelled(networks, func(t *rapid.T, g topology.Graph) topology.Graph {
		return g.WithWeights(shuffled(t, len(g.Edges()), "weights")...)
	})
}

// AnyInitiators gives networks any non-empty set of initiators.
func AnyInitiators(networks Networks) Networks {
	return labelled(networks, func(t *rapid.T, g topology.Graph) topology.Graph {
		ids := g.IDs()
		for i, pos := range shuffled(t, g.N(), "initiators") {
			ids[i] = g.ID(pos - 1)
		}
		return g.WithInitiators(ids[:rapid.IntRange(1, g.N()).Draw(t, "how many")]...)
	})
}

// AnyRoot gives networks any one initiator.
func AnyRoot(networks Networks) Networks {
	return labelled(networks, func(t *rapid.T, g topology.Graph) topology.Graph {
		return g.WithInitiators(rapid.SampledFrom(g.IDs()).Draw(t, "root"))
	})
}

// Configurations draws any combination of the domains of a [model.Shared] on a
// network, for [recount.From]. It shrinks toward the domains' first states. Pass
// the options that change the domains.
func Configurations(system model.System, g topology.Graph, options ...recount.Option) *rapid.Generator[[]int] {
	m, err := recount.Bind(system, g, options...)
	return rapid.Custom(func(t *rapid.T) (start []int) {
		if err != nil {
			t.Fatal(err)
		}
		if m.Traits().Starts.Domains == nil {
			t.Fatal("the algorithm has only one start: draw configurations for a model.Shared")
		}
		for pos, domain := range m.Traits().Starts.Domains {
			start = append(start, rapid.IntRange(0, len(domain)-1).Draw(t, "node "+g.Name(pos)))
		}
		return start
	})
}
