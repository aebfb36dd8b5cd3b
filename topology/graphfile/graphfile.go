// Package graphfile reads networks from Graphviz DOT, graph6, GraphML, GML and
// edge-list files.
//
// Nodes take positions in numeric order if the file numbers them all, and
// otherwise in the order in which it first gives them. Their ids are 1..N, by
// position. Whatever else is done to fit a file to a [topology.Graph], such as
// merging parallel edges, is told in [Network.Notes].
package graphfile

import (
	"fmt"
	"unicode/utf8"

	"github.com/recount/recount/topology"
)

// The limits on a whole file. Each graph in it must also be within
// [topology.MaxNodes] and [topology.MaxEdges].
const (
	MaxBytes  = 32 << 20
	MaxGraphs = 100_000
	MaxListed = 1_000_000 // nodes and edges in all, counting an edge each time it is given
)

const (
	maxName    = 1000     // bytes in a node's name or a weight, which DOT can repeat for many edges
	maxLine    = 64 << 10 // bytes in a line of an edge list
	maxNesting = 100      // DOT subgraphs or XML elements
)

// A Network is one graph from a file.
type Network struct {
	Graph topology.Graph // its Err is nil
	Names []string       // by position, as the file has them, so not safe to print raw; nil for graph6
	Notes []string       // what was merged, dropped or assumed, a line each, for the user to see
}

// Read returns the networks in a file: at least one, in the file's order.
//
// The extension chooses the format: .dot or .gv, .g6 or .graph6, .graphml or
// .xml, .gml, and anything else for an edge list. An error in the file's
// content is one line that starts with "path:line:".
//
// Disconnected graphs are left out, and the first network's notes say so. It is
// an error if that leaves none.
func Read(path string) ([]Network, error) {
	f := formatOf(path)
	text, err := f.load(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	networks, err := f.networks(text)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	return networks, nil
}

// errorAt returns an error that lacks only the file's name in front.
func errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%d: %s", line, fmt.Sprintf(format, args...))
}

// quote makes text from a file short and safe to print.
func quote(s string) string {
	if utf8.RuneCountInString(s) > 40 {
		return fmt.Sprintf("%.37q...", s)
	}
	return fmt.Sprintf("%q", s)
}
