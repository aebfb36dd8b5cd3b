package graphfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// parseEdgeList reads a graph with an edge on each line. Almost any text is such
// a list, so most of the work is to refuse what was probably meant otherwise.
func parseEdgeList(text string, c *collection) error {
	t, err := readTable(text)
	if err != nil || len(t.rows) == 0 {
		return err
	}
	d := newDraft(t.rows[0].line)
	cols, err := t.takeHeader(d)
	if err != nil {
		return err
	} else if len(t.rows) == 0 {
		return errorAt(d.line, "there is a header but no edge: add one on each line below it")
	}
	for _, r := range t.rows {
		l, err := cols.link(r)
		if err != nil {
			return err
		}
		if err := cmp.Or(d.mention(l.from, l.line), d.mention(l.to, l.line), d.join(l)); err != nil {
			return err
		}
	}
	if !cols.headed {
		if err := checkUnheaded(t.rows, d); err != nil {
			return err
		}
	}
	if err := cmp.Or(checkNames(d), settleDecimals(d.links, t.separator)); err != nil {
		return err
	}
	return c.add(d)
}

func isArrow(cell string) bool { return cell == "-" || cell == "--" || cell == "<->" || cell == "->" }

// twoNames matches a cell that holds both ends of an edge, or an end and a weight.
var twoNames = regexp.MustCompile(`^\d+(?:[\s,;:]+|\s*<?-+>?\s*|>)\d[\d.]*$`)

func (c columns) link(r row) (link, error) {
	l := link{line: r.line, oneWay: heading(r.cell(c.direction)) == "directed"}
	if len(r.cells) >= 3 && c.to == 1 && isArrow(r.cells[1]) {
		l.oneWay = r.cells[1] == "->"
		r.cells = slices.Concat(r.cells[:1], r.cells[2:])
	}
	l.from, l.to, l.weight = unfloat(r.cell(c.from)), unfloat(r.cell(c.to)), cmp.Or(r.cell(c.weight), r.weight)
	switch {
	case l.from == "" || l.to == "" || isArrow(l.to):
		return l, errorAt(r.line, "%s is not two nodes: separate them in the same way on every line, or start the line with # if it is no edge", quote(r.text))
	case len(r.cells) > c.width && c.headed:
		return l, errorAt(r.line, "the line has %d fields, but the header has %d: name every column, and quote a name that contains the separator", len(r.cells), c.width)
	case len(r.cells) > c.width || r.weight != "" && l.weight != r.weight:
		return l, errorAt(r.line, "the line has more than two nodes and a weight: quote a name that has spaces, or add a header with source and target")
	case isNumber(l.from) != isNumber(l.to) && (twoNames.MatchString(l.from) || twoNames.MatchString(l.to)):
		return l, errorAt(r.line, "%s mixes separators: use only spaces, tabs, commas or semicolons", quote(r.text))
	case strings.HasSuffix(l.from, ":") || strings.HasSuffix(l.from, ",") || strings.HasSuffix(l.from, ";") || unclosed(l.from):
		return l, errorAt(r.line, "the name %s has stray punctuation: write each edge plainly, as in 1 2, in the same way on every line", quote(l.from))
	}
	return l, nil
}

// unfloat restores a node's number that was exported as a float: 2.0 or 2e+00.
func unfloat(name string) string {
	if n, ok := parseNumber(name); ok && n.isWhole && strings.ContainsAny(name, ".+") {
		return strconv.Itoa(n.whole)
	}
	return name
}

// unclosed reports whether a name is the start of a tuple, such as (1, 2).
func unclosed(name string) bool {
	return strings.ContainsAny(name[:1], "([{") && !strings.ContainsAny(name, ")]}")
}

// checkUnheaded refuses other ways of writing a graph that read as a list of edges.
func checkUnheaded(rows []row, d *draft) error {
	first, later := d.links[0], map[string]bool{}
	for _, l := range d.links[1:] {
		later[l.from], later[l.to] = true, true
	}
	if first.weight == "" && len(rows) > 2 && first.from == strconv.Itoa(len(later)) && first.to == strconv.Itoa(len(rows)-1) {
		return errorAt(first.line, "%s could be an edge, or the numbers of nodes and edges: start it with #, or add the header source target above it", quote(rows[0].text))
	}
	matrix := len(rows) == 3 // a wider one has too many fields
	for i, r := range rows {
		matrix = matrix && len(r.cells) == 3 && r.cells[i] == "0" && !slices.ContainsFunc(r.cells, func(s string) bool { return !isNumber(s) })
	}
	if matrix {
		return errorAt(first.line, "this could be an adjacency matrix: list the edges instead, under the header source target weight")
	}
	if len(rows) > 1 && !later[first.from] && !later[first.to] && !isNumber(first.from) {
		d.cure = fmt.Sprintf("if line %d is a header or a title, start it with #", first.line)
	}
	return nil
}

// checkNames refuses two spellings of a number, and notes names that may be slips.
func checkNames(d *draft) error {
	numbers, folded := map[number]node{}, map[string]node{}
	var words []node
	var recased tally
	for _, n := range d.nodes {
		value, ok := parseNumber(n.key)
		if other, seen := numbers[value]; ok && seen && value.isWhole {
			return errorAt(n.line, "%s and %s on line %d could be one node or two: spell them the same, or rename one", quote(n.key), quote(other.key), other.line)
		} else if ok {
			numbers[value] = n
			continue
		}
		words = append(words, n)
		if _, seen := folded[strings.ToLower(n.key)]; seen {
			recased.add(n.line)
		}
		folded[strings.ToLower(n.key)] = n
	}
	for _, n := range words {
		if noValue.MatchString(n.key) && (n.key[0] == '#' || len(numbers) == len(d.nodes)-1) {
			return errorAt(n.line, "%s stands for a missing value: fill in the node, or remove the line", quote(n.key))
		}
	}
	recased.tell(d, "kept apart %s that only case tells from another", "name")
	if len(numbers) > 0 && len(words) > 0 {
		d.note("placed the nodes in order of appearance, as %s (line %d) is not a number", quote(words[0].key), words[0].line)
	}
	return nil
}

var (
	fraction  = regexp.MustCompile(`^[-+]?\d*([.,])\d+(?:[eE][-+]?\d+)?$`)
	thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
)

// settleDecimals rewrites decimal commas as points. 1,234 could be a thousand
// or so, and so could 1.234 among semicolons, unless another weight shows
// which mark is the decimal one.
func settleDecimals(links []link, separator rune) error {
	decimal, marks := "", make([]string, len(links))
	for i, l := range links {
		if m := fraction.FindStringSubmatch(l.weight); m != nil {
			if marks[i] = m[1]; decimal == "" && !thousands.MatchString(l.weight) {
				decimal = m[1]
			}
		}
	}
	if decimal == "" && separator != ';' {
		decimal = "."
	}
	for i, l := range links {
		if marks[i] == "" {
			continue
		} else if marks[i] != decimal && thousands.MatchString(l.weight) {
			return errorAt(l.line, "the weight %s could have decimals or thousands: write %s for thousands, or add a 0 for decimals",
				quote(l.weight), strings.Replace(l.weight, marks[i], "", 1))
		}
		links[i].weight = strings.Replace(l.weight, ",", ".", 1)
	}
	return nil
}
