package graphfile

import (
	"fmt"
	"html"
	"strconv"
	"strings"
	"text/scanner"
	"unicode"
)

// A gmlParser reads GML: keys, each followed by a number, a string or a
// bracketed list of more keys.
type gmlParser struct{ lexer }

func parseGML(text string, c *collection) error {
	var p gmlParser
	p.init(text, func(r rune) bool { return !strings.ContainsRune(`[]"#`, r) })
	p.next()
	for p.kind != scanner.EOF {
		if line := p.line; p.key() != "graph" {
			p.skip()
		} else if d := p.graph(line); p.err == nil {
			p.fail(c.add(d))
		}
	}
	return p.err
}

func (p *gmlParser) next() {
	if p.scan(); p.kind == '"' {
		p.until(func(r rune) bool { return r == '"' })
	}
}

func (p *gmlParser) key() string {
	key := strings.ToLower(p.text)
	if p.kind != scanner.Ident || key[0] != '_' && !unicode.IsLetter([]rune(key)[0]) {
		p.expected("a GML key, such as graph, node or id")
	}
	p.next()
	return key
}

// scalar reads a number or a string. Equal integers come out the same.
func (p *gmlParser) scalar() string {
	value := p.text
	if p.kind == scanner.String {
		value = strings.TrimSpace(html.UnescapeString(value))
	} else if p.kind != scanner.Ident {
		p.expected("a number or a quoted string after the key")
	} else if n, err := strconv.Atoi(value); err == nil {
		value = strconv.Itoa(n)
	}
	p.next()
	return value
}

// list reads a list, and has value read what follows each key.
func (p *gmlParser) list(value func(key string, line int)) {
	opened := p.line
	if p.kind != '[' {
		p.expected("[ after the key")
	}
	for p.next(); p.kind != ']' && p.kind != scanner.EOF; {
		line := p.line
		value(p.key(), line)
	}
	if p.kind != ']' {
		p.expected(fmt.Sprintf("] to close the [ on line %d", opened))
	}
	p.next()
}

// skip passes over a value, without recursion, as lists can nest to any depth.
func (p *gmlParser) skip() {
	if p.kind != '[' {
		p.scalar()
		return
	}
	for opened, depth := p.line, 0; ; p.next() {
		switch p.kind {
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				p.next()
				return
			}
		case scanner.EOF:
			p.expected(fmt.Sprintf("] to close the [ on line %d", opened))
			return
		}
	}
}

// record reads a node's or an edge's list into the fields for its keys.
func (p *gmlParser) record(fields map[string]*string) {
	p.list(func(key string, line int) {
		switch field := fields[key]; {
		case (key == "node" || key == "edge") && p.kind == '[':
			p.fail(errorAt(line, "this %s is inside another node or edge: add the missing ] before it", key))
		case field == nil:
			p.skip()
		case *field != "":
			p.fail(errorAt(line, "%s is given twice: keep one", key))
		default:
			*field = p.scalar()
		}
	})
}

func (p *gmlParser) graph(line int) *draft {
	d, directed := newDraft(line), "0"
	d.spare = "value"
	p.list(func(key string, line int) {
		switch key {
		case "directed":
			if directed = p.scalar(); directed != "0" && directed != "1" {
				p.fail(errorAt(line, "directed is %s: use 0 or 1", quote(directed)))
			}
		case "node":
			n := node{line: line}
			if p.record(map[string]*string{"id": &n.key, "label": &n.label}); n.key == "" {
				p.fail(errorAt(line, "the node has no id: give it one, as in node [ id 1 ]"))
			}
			p.fail(d.declare(n))
		case "edge":
			l := link{line: line}
			p.record(map[string]*string{"source": &l.from, "target": &l.to, "weight": &l.weight, "value": &l.spare})
			if l.from == "" || l.to == "" {
				p.fail(errorAt(line, "the edge lacks an end: give both, as in edge [ source 1 target 2 ]"))
			}
			p.fail(d.join(l))
		default:
			p.skip()
		}
	})
	for i := range d.links {
		d.links[i].oneWay = directed == "1"
	}
	return d
}
