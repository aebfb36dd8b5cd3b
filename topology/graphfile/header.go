package graphfile

import (
	"slices"
	"strings"
	"unicode"
)

// columns says where the rows of an edge list keep what, with -1 for nowhere.
type columns struct {
	from, to, weight, direction int
	width                       int  // the most cells in a row
	headed                      bool // a header says so
}

var (
	fromWords   = strings.Fields("source src from start origin tail u node1 nodea vertex1 v1 n1 id1 sourceid sourcenode fromid fromnode fromnodeid")
	toWords     = strings.Fields("target dst dest destination to end head v node2 nodeb vertex2 v2 n2 id2 targetid targetnode toid tonode tonodeid")
	weightWords = strings.Fields("weight weights edgeweight w cost length distance")
	indexWords  = []string{"", "id", "index", "key", "edge", "edgeid", "no", "row", "unnamed0"}
)

// heading reduces a header's cell to its letters and digits, in lower case.
func heading(cell string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, cell)
}

// column returns the cell that has the earliest of the words, or -1.
func (r row) column(words ...string) int {
	headings := make([]string, len(r.cells))
	for i, cell := range r.cells {
		headings[i] = heading(cell)
	}
	for _, word := range words {
		if i := slices.Index(headings, word); i >= 0 {
			return i
		}
	}
	return -1
}

// namesEnds reports whether r names both ends of an edge, with words that are
// not also nodes in the other rows.
func (r row) namesEnds(others []row) bool {
	from, to := r.column(fromWords...), r.column(toWords...)
	return from >= 0 && to >= 0 && !slices.ContainsFunc(others, func(o row) bool {
		return !slices.Equal(o.cells, r.cells) && (slices.Contains(o.cells, r.cells[from]) || slices.Contains(o.cells, r.cells[to]))
	})
}

// headsNumbers reports whether r is all words, above a column of numbers. As an
// edge it would be cut off from the rest, or have a word for its weight.
func (r row) headsNumbers(below []row) bool {
	noWord := func(cell string) bool { return isNumber(cell) || !strings.ContainsFunc(cell, unicode.IsLetter) }
	if len(below) == 0 || len(r.cells) != len(below[0].cells) || len(r.filled()) < 2 || slices.ContainsFunc(r.filled(), noWord) {
		return false
	}
	numeric := func(i int) bool { return !slices.ContainsFunc(below, func(b row) bool { return !b.hasNumber(i) }) }
	return numeric(0) && numeric(1) || len(r.cells) == 3 && numeric(2) && !r.sharesEnd(below)
}

// hasNumber reports whether a cell is a number, with either decimal mark.
func (r row) hasNumber(i int) bool { return isNumber(strings.Replace(r.cell(i), ",", ".", 1)) }

func (r row) sharesEnd(others []row) bool {
	return slices.ContainsFunc(others, func(o row) bool {
		return slices.Contains(r.cells[:2], o.cell(0)) || slices.Contains(r.cells[:2], o.cell(1))
	})
}

// takeHeader removes the header, any title above it and any copy of it from
// the rows, and returns the columns.
func (t *table) takeHeader(d *draft) (columns, error) {
	for i, r := range t.rows[:min(len(t.rows), 10)] {
		if !r.namesEnds(t.rows) && (i > 0 || !r.headsNumbers(t.rows[1:])) {
			continue
		}
		for _, title := range t.rows[:i] {
			if n := len(title.filled()); n >= 2 && n <= len(r.cells) {
				return columns{}, errorAt(title.line, "%s is above the header on line %d: move it below, or start it with # if it is no edge", quote(title.text), r.line)
			}
			d.note("skipped line %d as a title", title.line)
		}
		t.rows = slices.DeleteFunc(t.rows[i:], func(o row) bool { return slices.Equal(o.cells, r.cells) })
		return t.columnsOf(r, d)
	}
	if c := t.comment; len(c.cells) == len(t.rows[0].cells) && c.namesEnds(t.rows) && !isArrow(t.rows[0].cell(1)) {
		return t.columnsOf(c, d)
	}
	return columns{from: 0, to: 1, weight: 2, direction: -1, width: 3}, nil
}

// columnsOf finds the columns by name, or failing that by order. Gephi's Type
// column says which edges are directed.
func (t *table) columnsOf(header row, d *draft) (columns, error) {
	c := columns{
		from: header.column(fromWords...), to: header.column(toWords...), weight: header.column(weightWords...),
		direction: header.column("type"), width: len(header.cells), headed: true,
	}
	if c.direction >= 0 && slices.ContainsFunc(t.rows, func(r row) bool { return !strings.HasSuffix(heading(r.cell(c.direction)), "directed") }) {
		c.direction = -1
	}
	var rest []int
	for i, cell := range header.cells {
		if i != c.weight && i != c.direction && !slices.Contains(indexWords, heading(cell)) {
			rest = append(rest, i)
		}
	}
	if c.from < 0 || c.to < 0 {
		if len(rest) < 2 || len(rest) > 3 || len(rest) == 3 && c.weight >= 0 {
			return c, errorAt(header.line, "the header does not say which columns are an edge's ends: name them source and target")
		}
		c.from, c.to = rest[0], rest[1]
		d.note("took line %d as a header, with edges from %s to %s", header.line, quote(header.cells[c.from]), quote(header.cells[c.to]))
	}
	rest = slices.DeleteFunc(rest, func(i int) bool { return i == c.from || i == c.to })
	used := []string{heading(header.cell(c.from)), heading(header.cell(c.to)), heading(header.cell(c.weight))}
	for _, i := range rest {
		if slices.Contains(used, heading(header.cells[i])) {
			return c, errorAt(header.line, "two columns are named %s: rename one", quote(header.cells[i]))
		}
	}
	if c.weight < 0 && len(rest) == 1 && slices.ContainsFunc(t.rows, func(r row) bool { return r.hasNumber(rest[0]) }) {
		c.weight = rest[0]
		d.note("took the column %s as the weights", quote(header.cells[c.weight]))
	} else if len(rest) == 1 {
		d.note("ignored the column %s", quote(header.cells[rest[0]]))
	} else if len(rest) > 1 {
		d.note("ignored the column %s and %d more", quote(header.cells[rest[0]]), len(rest)-1)
	}
	return c, nil
}
