package graphfile

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/recount/recount/internal/textfile"
)

// A format is a kind of file that can be read.
type format struct {
	name       string
	extensions []string
	opening    *regexp.Regexp // how its files start, to recognise one that is misnamed
	load       func(path string, limit int64) ([]byte, error)
	parse      func(text string, c *collection) error
}

// opens matches a pattern at the start of a file, after any comments.
func opens(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`\A(?:\s|(?:#|//).*\n|/\*(?s:.*?)\*/)*(?:` + pattern + `)`)
}

var formats = []format{
	{"DOT", []string{".dot", ".gv"}, opens(`(?i)(?:strict\s+)?(?:di)?graph\b\s*(?:"[^"]*"|[\pL\w.]*)\s*\{\s*[^\s'}]`), textfile.Read, parseDOT},
	{"graph6", []string{".g6", ".graph6"}, opens(`>>graph6<<|(?:[A-Z][?-~]+\n)+(?:[A-Z][?-~]*)?\s*\z`), textfile.Read, parseGraph6},
	{"GraphML", []string{".graphml", ".xml"}, opens(`<(?:\?xml|!--|!DOCTYPE graphml|graphml)`), textfile.ReadDeclared, parseGraphML},
	{"GML", []string{".gml"}, opens(`(?:(?:Creator|Version)\s.*\s+)*graph\s*\[`), textfile.Read, parseGML},
}

var edgeList = format{name: "an edge list", load: textfile.Read, parse: parseEdgeList}

// foreign matches the formats whose lines could be mistaken for edges.
var foreign = opens(`(?i)%%MatrixMarket|\*(?:vertices|network)\b|(?:c\b.*\n)*p +[a-z]+ +\d+ +\d+|nodedef>|dl +n *=|\{\s*"|\[\s*[\[{]\s*["\d]`)

func formatOf(path string) format {
	extension := strings.ToLower(filepath.Ext(path))
	for _, f := range formats {
		if slices.Contains(f.extensions, extension) {
			return f
		}
	}
	return edgeList
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// networks returns the networks in a file's content.
func (f format) networks(content []byte) ([]Network, error) {
	if i := bytes.IndexByte(content, 0); i >= 0 {
		return nil, errorAt(1+bytes.Count(content[:i], []byte("\n")), "this is not text: unpack the file, or save it as UTF-8 text")
	}
	text := lineEnds.Replace(string(content))
	if err := f.misnamed(text[:min(len(text), 16<<10)]); err != nil {
		return nil, err
	}
	var c collection
	if err := f.parse(text, &c); err != nil {
		return nil, err
	}
	return c.finish()
}

func (f format) misnamed(start string) error {
	if f.opening != nil && f.opening.MatchString(start) {
		return nil
	}
	for _, other := range formats {
		if other.opening.MatchString(start) {
			return errorAt(1, "this looks like %s, not %s: give the file the extension %s", other.name, f.name, other.extensions[0])
		}
	}
	if foreign.MatchString(start) {
		return errorAt(1, "this format is not one that can be read: export DOT, graph6, GraphML, GML or a plain edge list")
	}
	return nil
}
