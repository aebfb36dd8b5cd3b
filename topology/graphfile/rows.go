package graphfile

import (
	"bufio"
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A row is a line of an edge list that is neither blank nor a comment.
type row struct {
	line   int
	text   string
	cells  []string // without empty ones at the end
	weight string   // from a networkx dictionary
}

func (r row) cell(i int) string {
	if i < 0 || i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}

func (r row) filled() []string {
	return slices.DeleteFunc(slices.Clone(r.cells), func(s string) bool { return s == "" })
}

// A table is an edge list split into cells.
type table struct {
	rows      []row
	separator rune
	comment   row // the last one above the rows, which may be a header
}

var (
	// A trailing comment starts outside quotes. "Router #2" is a name.
	commented  = regexp.MustCompile(`^((?:[^"]|"[^"]*")*?)(?:\s(?:#(?:\D|$)|//|%\s)|#\s)`)
	dictionary = regexp.MustCompile(`[\s,;|]"?\{\s*(?:['"].*)?\}"?$`)
	weightItem = regexp.MustCompile(`['"]weight['"]+\s*:\s*(?:np\.\w+\()?['"]*([^,})'"]*)`)
)

func readTable(text string) (table, error) {
	var t table
	line := 0
	for s := range strings.Lines(text) {
		if line++; len(s) > maxLine {
			return t, errorAt(line, "the line is longer than %d bytes: give one edge on each line", maxLine)
		}
		s = norm.NFC.String(strings.Map(visible, s))
		switch bare := strings.Trim(s, " \t,;\""); {
		case bare == "" || strings.HasPrefix(bare, "sep="): // Excel's hint
		case isComment(strings.TrimSpace(s)):
			if len(t.rows) == 0 {
				t.comment = row{line: line, text: strings.TrimLeft(s, "#%/ \t")}
			}
		case len(t.rows) > MaxListed:
			return t, tooManyListed(line)
		default:
			t.rows = append(t.rows, newRow(line, s))
		}
	}
	t.separator = separatorOf(t.rows)
	buffer := bufio.NewReader(nil)
	_ = t.comment.split(t.separator, buffer) // a comment that has no cells is no header
	for i := range t.rows {
		if err := t.rows[i].split(t.separator, buffer); err != nil {
			return t, err
		}
	}
	t.align()
	return t, nil
}

// noValue matches what spreadsheets and data frames write for a missing value.
var noValue = regexp.MustCompile(`^(?:#N/A|#(?:DIV/0|REF|VALUE|NUM|NULL)!|#NAME\?|(?i:nan|n/?a|null|none))(?:$|[\s,;])`)

func isComment(s string) bool {
	return s[0] == '#' && !noValue.MatchString(s) || s[0] == '%' || strings.HasPrefix(s, "//")
}

// visible removes the differences between names that are hard to see.
func visible(r rune) rune {
	switch {
	case r == '\ufeff' || r == '\u200b' || r == '\x1a':
		return -1
	case r != '\t' && unicode.IsSpace(r):
		return ' '
	case '０' <= r && r <= '９':
		return r - '０' + '0'
	}
	return r
}

func newRow(line int, s string) row {
	r := row{line: line}
	if strings.ContainsAny(s, "#/%") {
		if m := commented.FindStringSubmatch(s); m != nil {
			s = m[1]
		}
	}
	s = strings.TrimRight(s, " \t,;")
	if strings.Contains(s, "{") {
		if at := dictionary.FindStringIndex(s); at != nil {
			if m := weightItem.FindStringSubmatch(s[at[0]:]); m != nil {
				r.weight = strings.TrimSpace(m[1])
			}
			s = s[:at[0]]
		}
	}
	r.text = strings.TrimRight(s, " \t,;")
	return r
}

var (
	quotedText   = regexp.MustCompile(`"[^"]*"`)
	padding      = regexp.MustCompile(`\s*([,;])\s*`)
	decimalComma = regexp.MustCompile(`^([^\s,;]+\s+[^\s,;]+\s+-?\d+),\d+$`)
)

// separatorOf returns the separator that most of the first rows have. Where
// several tie, the one that is least likely inside a cell wins.
func separatorOf(rows []row) rune {
	var masked []string
	for _, r := range rows[:min(len(rows), 100)] {
		s := padding.ReplaceAllString(quotedText.ReplaceAllString(strings.TrimSpace(r.text), "q"), "$1")
		masked = append(masked, decimalComma.ReplaceAllString(s, "$1"))
	}
	best, most := ' ', 0
	for _, separator := range "\t;|," {
		count := 0
		for _, s := range masked {
			if strings.ContainsRune(s, separator) {
				count++
			}
		}
		if count > most && 2*count >= len(masked) {
			best, most = separator, count
		}
	}
	return best
}

// split fills in the cells. Tabs and spaces can be mixed in a file, as they look alike.
func (r *row) split(separator rune, buffer *bufio.Reader) error {
	text := r.text
	if separator == ' ' || separator == '\t' && !strings.Contains(strings.TrimSpace(text), "\t") {
		separator, text = ' ', strings.TrimSpace(strings.ReplaceAll(text, "\t", " "))
	}
	if text == "" {
		return nil
	}
	buffer.Reset(strings.NewReader(text))
	in := csv.NewReader(buffer)
	in.Comma, in.TrimLeadingSpace = separator, separator != '\t'
	cells, err := in.Read()
	if err != nil {
		return errorAt(r.line, `the quotes in %s are out of place: quote a whole name, as in "New York", on one line`, quote(r.text))
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	r.cells = cells
	return nil
}

// align drops the empty cells that only lay the table out: tabs that line up
// columns, and a margin on the left.
func (t *table) align() {
	margin, even := maxLine, t.separator == '\t'
	for _, r := range t.rows {
		margin = min(margin, max(0, slices.IndexFunc(r.cells, func(s string) bool { return s != "" })))
	}
	if even {
		width := len(t.rows[0].filled())
		even = !slices.ContainsFunc(t.rows, func(r row) bool { return len(r.filled()) != width })
	}
	for i := range t.rows {
		if r := &t.rows[i]; even {
			r.cells = r.filled()
		} else {
			r.cells = r.cells[margin:]
		}
	}
}
