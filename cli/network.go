package cli

import (
	"fmt"

	"github.com/recount/recount"
	"github.com/recount/recount/topology"
)

// networkFlags choose the networks. Each is nil if it was not given.
type networkFlags struct{ topology, ids, initiators, weights *string }

// one returns the network of a check.
func (f networkFlags) one(_ *session, a recount.Algorithm) (topology.Graph, error) {
	g := a.DefaultNetwork()
	if f.topology != nil {
		g = topology.Parse(*f.topology)
	}
	if f.ids != nil && *f.ids == "desc" {
		g = g.Descending()
	} else if f.ids != nil && *f.ids != "asc" {
		ids, err := numbers("ids", *f.ids, "asc, desc or")
		if err != nil {
			return g, err
		}
		g = g.WithIDs(ids...)
	}
	if f.initiators != nil && *f.initiators != "all" {
		ids, err := numbers("initiators", *f.initiators, "all or")
		if err != nil {
			return g, err
		}
		g = g.WithInitiators(ids...)
	}
	if f.weights != nil {
		if !a.Weighted {
			return g, fmt.Errorf("%s does not read weights: leave out --weights", a.Name)
		}
		ws, err := numbers("weights", *f.weights, "")
		if err != nil {
			return g, err
		}
		g = g.WithWeights(ws...)
	}
	return g, g.Err()
}
