package cli

import (
	"errors"
	"fmt"

	"github.com/recount/recount"
	"github.com/recount/recount/topology"
)

// networkFlags choose the networks. Each is nil if it was not given.
type networkFlags struct{ topology, ids, initiators, weights *string }

func is(flag *string, word string) bool { return flag != nil && *flag == word }

// one returns the network of a check.
func (f networkFlags) one(s *session, a recount.Algorithm) (g topology.Graph, err error) {
	if is(f.ids, "all") || is(f.initiators, "subsets") || is(f.weights, "all") {
		return g, errors.New("--ids all, --initiators subsets and --weights all are many instances: use sweep")
	}
	graphs, err := f.graphs(s, a, func(spec string) topology.Family { return topology.Of(topology.Parse(spec)) })
	if err != nil {
		return g, err
	}
	family, err := f.label(graphs, a)
	for g = range family.All() {
		break
	}
	return g, err
}

// many returns the networks of a sweep.
func (f networkFlags) many(s *session, a recount.Algorithm) (topology.Family, error) {
	graphs, err := f.graphs(s, a, topology.ParseFamily)
	if err != nil {
		return graphs, err
	}
	return f.label(graphs, a)
}

func (f networkFlags) graphs(_ *session, a recount.Algorithm, parse func(string) topology.Family) (topology.Family, error) {
	if f.topology == nil {
		return topology.Of(a.DefaultNetwork()), nil
	}
	family := parse(*f.topology)
	return family, family.Err()
}

// label lays the ids, the initiators and the weights over some graphs.
func (f networkFlags) label(family topology.Family, a recount.Algorithm) (_ topology.Family, err error) {
	list := func(flag string, text *string, words string) []int {
		all, listErr := numbers(flag, *text, words)
		err = errors.Join(err, listErr)
		return all
	}
	switch {
	case is(f.ids, "all"):
		family = family.AllIDs()
	case is(f.ids, "desc"):
		family = family.Descending()
	case f.ids != nil && !is(f.ids, "asc"):
		family = family.WithIDs(list("ids", f.ids, "asc, desc or ")...)
	}
	switch {
	case is(f.initiators, "subsets"):
		family = family.InitiatorSubsets()
	case is(f.initiators, "all") && a.Rooted:
		err = errors.Join(err, fmt.Errorf("%s has exactly one initiator: name it, or sweep --initiators subsets", a.Name))
	case f.initiators != nil && !is(f.initiators, "all"):
		family = family.WithInitiators(list("initiators", f.initiators, "all or ")...)
	}
	switch {
	case f.weights != nil && !a.Weighted:
		err = errors.Join(err, fmt.Errorf("%s does not read weights: leave out --weights", a.Name))
	case is(f.weights, "all"):
		family = family.AllWeights()
	case f.weights != nil:
		family = family.WithWeights(list("weights", f.weights, "")...)
	}
	return family, err
}
