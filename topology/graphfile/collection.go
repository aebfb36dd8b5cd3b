package graphfile

import (
	"errors"
	"fmt"
)

// A collection gathers the graphs of a file as its parser finishes them.
type collection struct {
	networks       []Network
	graphs, listed int
	apart          *disconnected // the first graph that was left out
}

func (c *collection) add(d *draft) error {
	c.graphs++
	c.listed += len(d.nodes) + len(d.links)
	if c.graphs > MaxGraphs {
		return errorAt(d.line, "the file has more than %d graphs: split it", MaxGraphs)
	} else if c.listed > MaxListed {
		return errorAt(d.line, "the file lists more than %d nodes and edges: split it", MaxListed)
	}
	network, err := d.network()
	if apart, ok := errors.AsType[*disconnected](err); ok {
		if c.apart == nil {
			c.apart = apart
		}
		return nil
	} else if err != nil {
		return err
	}
	c.networks = append(c.networks, network)
	return nil
}

func (c *collection) finish() ([]Network, error) {
	switch {
	case c.graphs == 0:
		return nil, errorAt(1, "the file has no graph in it: is it the right file?")
	case c.apart == nil:
		return c.networks, nil
	case len(c.networks) == 0:
		return nil, c.apart
	}
	first := &c.networks[0]
	first.Notes = append(first.Notes, fmt.Sprintf("left out %d of the file's %d graphs as disconnected (the first on line %d)",
		c.graphs-len(c.networks), c.graphs, c.apart.graphLine))
	return c.networks, nil
}
