package graphfile

import (
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph/encoding/graph6"
)

// parseGraph6 reads nauty's format, which has a graph on each line.
func parseGraph6(text string, c *collection) error {
	line := 0
	for code := range strings.Lines(text) {
		line++
		code = strings.TrimPrefix(strings.TrimSpace(code), ">>graph6<<")
		// geng reports on lines that start with >A and >Z, which 2>&1 puts in the file.
		if code == "" || code[0] == '#' || strings.HasPrefix(code, ">A ") || strings.HasPrefix(code, ">Z ") {
			continue
		}
		d, err := decodeGraph6(code, line)
		if err != nil {
			return err
		}
		if err := c.add(d); err != nil {
			return err
		}
	}
	return nil
}

func decodeGraph6(code string, line int) (*draft, error) {
	if strings.ContainsAny(code[:1], ":;&") || strings.HasPrefix(code, ">>") {
		return nil, errorAt(line, "this is sparse6 or digraph6, not graph6: convert it with nauty's copyg -g")
	} else if !graph6.IsValid(graph6.Graph(code)) {
		return nil, errorAt(line, "%s is not graph6: give one whole graph on each line, as nauty's geng writes it", quote(code))
	}
	d := newDraft(line)
	d.anonymous, d.cure = true, "generate connected graphs, as geng -c does"
	n := graph6.Graph(code).Nodes().Len()
	for p := range n {
		if err := d.declare(node{key: strconv.Itoa(p), line: line}); err != nil {
			return nil, err
		}
	}
	// The line ends with six pairs to a byte. gonum's own accessors validate all
	// of it on every call, which is quadratic.
	bits, i := code[len(code)-(n*(n-1)/2+5)/6:], 0
	for b := range n {
		for a := range b {
			if (bits[i/6]-'?')&(32>>(i%6)) != 0 {
				if err := d.join(link{from: d.nodes[a].key, to: d.nodes[b].key, line: line}); err != nil {
					return nil, err
				}
			}
			i++
		}
	}
	return d, nil
}
