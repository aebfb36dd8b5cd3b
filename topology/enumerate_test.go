package topology

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// The counts are those of nauty's geng -c and gentreeg.
func TestEnumerationCounts(t *testing.T) {
	for _, family := range []struct {
		name   string
		list   func(int) [][]Edge
		counts []int
	}{
		{"connected", connectedGraphs, []int{1, 1, 2, 6, 21, 112, 853, 11117}},
		{"trees", trees, []int{1, 1, 1, 2, 3, 6, 11, 23, 47, 106, 235, 551, 1301, 3159}},
	} {
		for i, want := range family.counts {
			n := i + 1
			graphs := family.list(n)
			if len(graphs) != want {
				t.Errorf("%s:%d has %d graphs, want %d", family.name, n, len(graphs), want)
			}
			for _, edges := range graphs {
				if slices.Max(Components(n, edges)) > 0 || family.name == "trees" && len(edges) != n-1 {
					t.Fatalf("%s:%d includes %v", family.name, n, edges)
				}
			}
		}
	}
}

func TestEnumerationOrderIsFixed(t *testing.T) {
	four := "[[0-1 0-2 0-3] [0-1 0-2 1-3] [0-1 0-2 0-3 1-2] [0-1 0-2 1-3 2-3] [0-1 0-2 0-3 1-2 1-3] [0-1 0-2 0-3 1-2 1-3 2-3]]"
	if got := fmt.Sprint(connectedGraphs(4)); got != four {
		t.Errorf("connected:4 is %s, want %s", got, four)
	}
	for want, graphs := range map[string][][]Edge{"def966e5c1aca1b5": connectedGraphs(7), "253f38309ef062ba": trees(12)} {
		if got := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, graphs))); got != want {
			t.Errorf("the list of %d graphs hashes to %s, want %s: shards rely on its order", len(graphs), got, want)
		}
	}
}

// Trying every numbering shows that the graphs are canonical, and so, as their
// codes differ, that no two are isomorphic.
func TestEnumerationListsGreatestCodesInOrder(t *testing.T) {
	const n = 6
	code := func(edges []Edge, position []int) string {
		pairs := []byte(strings.Repeat("0", n*(n-1)/2))
		for _, e := range edges {
			a, b := min(position[e.A], position[e.B]), max(position[e.A], position[e.B])
			pairs[b*(b-1)/2+a] = '1'
		}
		return string(pairs)
	}
	var greatest func(edges []Edge, position []int) string
	greatest = func(edges []Edge, position []int) (best string) {
		if len(position) == n {
			return code(edges, position)
		}
		for p := range n {
			if !slices.Contains(position, p) {
				best = max(best, greatest(edges, append(position, p)))
			}
		}
		return best
	}
	for _, graphs := range [][][]Edge{connectedGraphs(n), trees(n)} {
		lastCode, lastSize := "", 0
		for _, edges := range graphs {
			own := code(edges, []int{0, 1, 2, 3, 4, 5})
			if best := greatest(edges, nil); own != best {
				t.Errorf("%v has the code %s, but can have %s", edges, own, best)
			}
			if len(edges) < lastSize || len(edges) == lastSize && own >= lastCode {
				t.Errorf("%v is out of order", edges)
			}
			lastCode, lastSize = own, len(edges)
		}
	}
}
