package graphfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/encoding/dot"
	"gonum.org/v1/gonum/graph/encoding/graph6"
	"gonum.org/v1/gonum/graph/simple"
	"pgregory.net/rapid"

	"github.com/recount/recount/topology"
)

func TestLimits(t *testing.T) {
	check(t, "net.txt", []sample{
		{"nodes", numbered("0 %d\n", topology.MaxNodes), "10000: the network has more than 10000 nodes"},
		{"line", "1 2\n" + strings.Repeat("x", maxLine+1), "2: the line is longer than"},
		{"name", "1 " + strings.Repeat("x", maxName+1), `1: the name "` + strings.Repeat("x", 37) + `"... is longer than`},
	})
	product := func(n int) string { return "graph { {" + numbered("a%d ", n) + "} -- {" + numbered("b%d ", n) + "} }" }
	check(t, "net.gv", []sample{
		{"edges", product(317), "1: the network has more than 100000 edges"},
		{"product", product(5000), "1: the file lists more than 1000000 edges"},
		{"subgraphs", "graph " + strings.Repeat("{", 1000), "1: subgraphs are nested more than 100 deep"},
	})
	check(t, "net.xml", []sample{{"elements", "<graphml>" + strings.Repeat("<a>", 1000), "1: elements are nested more than 100 deep"}})
	check(t, "NET.GML", []sample{{"lists", "graph [ node [ id 1 ] " + strings.Repeat("a [ ", 1000) + strings.Repeat("]", 1001), "path:1 | 1"}})
	check(t, "net.graph6", []sample{{"graphs", strings.Repeat("@\n", MaxGraphs+1), "100001: the file has more than 100000 graphs"}})
}

func TestUnreadableFiles(t *testing.T) {
	for _, name := range []string{"net.txt", "net.graphml"} {
		if _, err := Read(filepath.Join(t.TempDir(), name)); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a missing %s gives %v", name, err)
		}
		path := write(t, name, "")
		if err := os.Truncate(path, MaxBytes+1); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), "limit of 32 MB") {
			t.Errorf("a huge %s gives %v", name, err)
		}
	}
}

func TestReadsWhatGonumWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, g := rapid.IntRange(2, 70).Draw(t, "n"), simple.NewUndirectedGraph()
		var edges []topology.Edge
		for b := 1; b < n; b++ {
			for _, a := range rapid.SliceOfNDistinct(rapid.IntRange(0, b-1), 1, 3, rapid.ID).Draw(t, "earlier") {
				edges = append(edges, topology.Edge{A: a, B: b})
				g.SetEdge(simple.Edge{F: simple.Node(a), T: simple.Node(b)})
			}
		}
		want := topology.FromEdges(n, edges, nil).Edges()
		asDOT, err := dot.Marshal(g, "net", "", " ")
		if err != nil {
			t.Fatal(err)
		}
		for file, content := range map[string][]byte{"net.dot": asDOT, "net.g6": []byte(graph6.Encode(g))} {
			networks, err := formatOf(file).networks(content)
			if err != nil || !slices.Equal(networks[0].Graph.Edges(), want) {
				t.Fatalf("%s gives %s and the error %v, want %v", file, summary(networks), err, want)
			}
		}
	})
}
