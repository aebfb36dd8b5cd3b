package graphfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/recount/recount/internal/words"
	"github.com/recount/recount/topology"
)

// A draft is a graph as a file gives it, in any format.
type draft struct {
	line  int // where it starts
	nodes []node
	index map[string]int // key -> index into nodes
	links []link
	notes []string

	spare      string // the attribute in link.spare
	unitWeight bool   // the format gives an edge without a weight the weight 1
	anonymous  bool   // the keys are only positions
	cure       string // for being disconnected, if the parser knows a likely one
}

type node struct {
	key, label string // what edges call it, and what people do
	line       int
}

// A link is one mention of an edge.
type link struct {
	from, to string // keys
	oneWay   bool
	weight   string
	spare    string // serves as the weight if no link has one and every spare is a number
	line     int
}

func (l link) String() string { return "the edge from " + quote(l.from) + " to " + quote(l.to) }

func newDraft(line int) *draft { return &draft{line: line, index: map[string]int{}} }

func (d *draft) note(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

// declare adds a node that must be new.
func (d *draft) declare(n node) error {
	switch i, seen := d.index[n.key]; {
	case seen:
		return errorAt(n.line, "node %s is already declared on line %d: give each node its own id", quote(n.key), d.nodes[i].line)
	case strings.ContainsRune(n.key, utf8.RuneError): // different names may have become the same
		return errorAt(n.line, "the name %s is not in UTF-8: save the file as UTF-8", quote(n.key))
	case len(n.key) > maxName:
		return errorAt(n.line, "the name %s is longer than %d bytes: shorten it", quote(n.key), maxName)
	case len(d.nodes) == topology.MaxNodes:
		return errorAt(n.line, "the network has more than %d nodes: use a smaller one", topology.MaxNodes)
	}
	d.index[n.key] = len(d.nodes)
	d.nodes = append(d.nodes, n)
	return nil
}

// mention adds a node unless it is known.
func (d *draft) mention(key string, line int) error {
	if _, seen := d.index[key]; seen {
		return nil
	}
	return d.declare(node{key: strings.Clone(key), line: line})
}

func (d *draft) join(l link) error {
	if len(d.links) == MaxListed {
		return tooManyListed(l.line)
	}
	d.links = append(d.links, l)
	return nil
}

func tooManyListed(line int) error {
	return errorAt(line, "the file lists more than %d edges: use a network of at most %d", MaxListed, topology.MaxEdges)
}

// network checks the draft and builds its graph.
func (d *draft) network() (Network, error) {
	if len(d.nodes) == 0 {
		return Network{}, errorAt(d.line, "the graph has no nodes: give it at least one")
	}
	d.arrange()
	d.adoptSpares()
	edges, sources, err := d.merge()
	if err != nil {
		return Network{}, err
	}
	weights, err := d.weights(sources)
	if err != nil {
		return Network{}, err
	}
	names := d.names()
	if part := topology.Components(len(names), edges); slices.Max(part) > 0 {
		other := slices.Index(part, 1)
		return Network{}, &disconnected{graphLine: d.line, error: errorAt(d.nodes[other].line,
			"the network is disconnected: it has %d parts, and nothing joins %s and %s; %s",
			slices.Max(part)+1, quote(names[0]), quote(names[other]), cmp.Or(d.cure, "add an edge, or keep one part"))}
	}
	if d.anonymous {
		names = nil
	}
	g := topology.FromEdges(len(d.nodes), edges, weights)
	return Network{g, names, d.notes}, g.Err()
}

type disconnected struct {
	error
	graphLine int
}

// arrange puts the nodes in the order of their positions. Labels count before
// keys, since exporters number the nodes afresh and keep the user's numbers as labels.
func (d *draft) arrange() {
	for _, name := range []func(node) string{node.name, func(n node) string { return n.key }} {
		numbers := make(map[string]number, len(d.nodes))
		taken := make(map[number]bool, len(d.nodes))
		for _, n := range d.nodes {
			value, ok := parseNumber(name(n))
			if !ok || !value.isWhole || taken[value] {
				break
			}
			numbers[n.key], taken[value] = value, true
		}
		if len(numbers) == len(d.nodes) {
			slices.SortFunc(d.nodes, func(a, b node) int { return numbers[a.key].compare(numbers[b.key]) })
			break
		}
	}
	for p, n := range d.nodes {
		d.index[n.key] = p
	}
}

func (n node) name() string { return cmp.Or(n.label, n.key) }

// names returns the nodes' names, with the key added to a label that several share.
func (d *draft) names() []string {
	uses := make(map[string]int, len(d.nodes))
	for _, n := range d.nodes {
		uses[n.name()]++
	}
	names := make([]string, len(d.nodes))
	for p, n := range d.nodes {
		names[p] = strings.Clone(n.name())
		if uses[n.name()] > 1 {
			names[p] += " (" + n.key + ")"
		}
	}
	return names
}

// merge returns one edge for each pair of joined nodes, and the link that gives
// each its weight.
func (d *draft) merge() (edges []topology.Edge, sources []link, err error) {
	var loops, repeats, opposites tally
	between := map[[2]int]int{}
	for _, l := range d.links {
		for _, key := range []string{l.from, l.to} {
			if _, ok := d.index[key]; !ok {
				return nil, nil, errorAt(l.line, "%v names an unknown node: declare %s, or correct the edge", l, quote(key))
			}
		}
		a, b := d.index[l.from], d.index[l.to]
		if a == b {
			loops.add(l.line)
			continue
		}
		pair := [2]int{min(a, b), max(a, b)}
		i, seen := between[pair]
		if !seen {
			if len(edges) == topology.MaxEdges {
				return nil, nil, errorAt(l.line, "the network has more than %d edges: use a smaller one", topology.MaxEdges)
			}
			between[pair] = len(edges)
			edges, sources = append(edges, topology.Edge{A: a, B: b, OneWay: l.oneWay}), append(sources, l)
			continue
		}
		e := &edges[i]
		if e.OneWay && l.oneWay && e.A != a {
			opposites.add(l.line)
		} else {
			repeats.add(l.line)
		}
		e.OneWay = e.OneWay && l.oneWay && e.A == a
		if sources[i], err = agree(sources[i], l); err != nil {
			return nil, nil, err
		}
	}
	loops.tell(d, "dropped %s", "self-loop")
	repeats.tell(d, "merged %s", "repeated or parallel edge")
	opposites.tell(d, "joined opposite arcs into %s", "two-way edge")
	return edges, sources, nil
}

// A tally counts the places where one thing was done.
type tally struct{ count, firstLine int }

func (t *tally) add(line int) {
	t.count++
	t.firstLine = cmp.Or(t.firstLine, line)
}

func (t tally) tell(d *draft, format, noun string) {
	if t.count == 1 {
		d.note(format+" (line %d)", words.Count(1, noun), t.firstLine)
	} else if t.count > 1 {
		d.note(format+" (the first on line %d)", words.Count(t.count, noun), t.firstLine)
	}
}
