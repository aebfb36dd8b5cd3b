package graphfile

import (
	"strings"
	"testing"
)

var graph6Samples = []sample{
	{"one graph", "DQc", "0-2,0-4,1-3,3-4"},
	{"one node", "@\n", "path:1"},
	{"several", ">>graph6<<A_\r\n\r\nBw \r\n>Z 2 graphs generated\r\n", "0-1\n0-1,0-2,1-2"},
	{"long form of the size", "~??A_", "0-1"},
	{"some disconnected", "A_\nA?\nB?\nBw\n", "0-1 | left out 2 of the file's 4 graphs as disconnected (the first on line 2)\n0-1,0-2,1-2"},

	{"all disconnected", "\nA?\nB?\n", `2: the network is disconnected: it has 2 parts, and nothing joins "0" and "1"`},
	{"no nodes", "?", "1: the graph has no nodes"},
	{"cut short", "A_\nDQ\n", `2: "DQ" is not graph6`},
	{"huge size", "~~~~~~~~", `1: "~~~~~~~~" is not graph6`},
	{"edge list", "1 2\n", `1: "1 2" is not graph6`},
	{"sparse6", ":Fa@x^\n", "1: this is sparse6 or digraph6"},
}

func TestGraph6(t *testing.T) { check(t, "net.g6", graph6Samples) }

func FuzzGraph6(f *testing.F) { fuzz(f, "net.g6", graph6Samples) }

// The size 28 is written as [, and the next byte can be [ or { too.
func TestGraph6IsNotTakenForJSON(t *testing.T) {
	networks, err := Read(write(t, "net.g6", "[{"+strings.Repeat("~", 62)))
	if err != nil || networks[0].Graph.N() != 28 {
		t.Errorf("got %s and the error %v, want 28 nodes", summary(networks), err)
	}
}
