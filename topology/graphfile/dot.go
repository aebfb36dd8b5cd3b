package graphfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/scanner"
	"unicode"
)

// A dotParser follows the grammar at graphviz.org/doc/info/lang.html. gonum's
// parser keeps no line numbers in its tree, and recurses without a limit.
type dotParser struct {
	lexer
	d        *draft
	directed bool
	mentions []int // the nodes as they occur, so that a subgraph's are a range
	redrawn  tally
}

// A style is the attributes of an edge that matter here.
type style struct{ weight, label, dir string }

func (s style) over(base style) style {
	return style{cmp.Or(s.weight, base.weight), cmp.Or(s.label, base.label), cmp.Or(s.dir, base.dir)}
}

// A scope is a graph or a subgraph. One with a name can be opened again.
type scope struct {
	depth          int
	inherited, own style
	named          map[string]*scope
}

func parseDOT(text string, c *collection) error {
	var p dotParser
	p.init(text, inDOTWord)
	for p.next(); p.kind != scanner.EOF; {
		if p.graph(); p.err == nil {
			p.fail(c.add(p.d))
		}
	}
	return p.err
}

func inDOTWord(r rune) bool {
	return r > unicode.MaxASCII || r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

var dotWord = regexp.MustCompile(`^(?:[^-.\d][^-.]*|-?(?:\.\d+|\d+(?:\.\d*)?))$`)

// Kinds of token, beside those of text/scanner.
const (
	arrow   rune = -100 - iota // -- or ->
	keyword                    // its text is in lower case
)

var (
	dotKeywords = []string{"strict", "graph", "digraph", "subgraph", "node", "edge"}
	dotEscapes  = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "\\\n", "")
)

func (p *dotParser) next() {
	before, end := p.text, -1
	if p.kind == scanner.Ident {
		end = p.in.Pos().Offset
	}
	switch p.scan(); {
	case p.kind == '"':
		escaped := false
		p.until(func(r rune) bool {
			closes := r == '"' && !escaped
			escaped = r == '\\' && !escaped
			return closes
		})
		p.text = dotEscapes.Replace(p.text)
	case p.kind == '<':
		depth := 1
		p.until(func(r rune) bool {
			switch r {
			case '<':
				depth++
			case '>':
				depth--
			}
			return depth == 0
		})
	case p.kind == '-' && (p.in.Peek() == '-' || p.in.Peek() == '>'):
		p.set(arrow, "-"+string(p.in.Next()))
	case p.kind == '-' && inDOTWord(p.in.Peek()):
		if p.in.Offset != end { // Graphviz would read r-1 as the two nodes r and -1
			before = ""
		}
		p.scan()
		p.set(scanner.Ident, before+"-"+p.text)
	}
	if p.kind != scanner.Ident {
		return
	}
	if lower := strings.ToLower(p.text); slices.Contains(dotKeywords, lower) {
		p.set(keyword, lower)
	} else if !dotWord.MatchString(p.text) {
		p.fail(errorAt(p.line, "%s is not one word in DOT: put a name in double quotes, and write an edge with -- or ->", quote(p.text)))
	}
}

func (p *dotParser) accept(kind rune) bool {
	if p.kind != kind {
		return false
	}
	p.next()
	return true
}

func (p *dotParser) atKeyword(word string) bool { return p.kind == keyword && p.text == word }

func (p *dotParser) atID() bool { return p.kind == scanner.Ident || p.kind == scanner.String }

// id reads a word, or strings joined by +.
func (p *dotParser) id(what string) string {
	if !p.atID() {
		p.expected(what)
	}
	parts, quoted := []string{p.text}, p.kind == scanner.String
	for p.next(); quoted && p.accept('+'); p.next() {
		if p.kind != scanner.String {
			p.expected("a quoted string after +")
		}
		parts = append(parts, p.text)
	}
	return strings.Join(parts, "")
}

func (p *dotParser) graph() {
	p.d, p.mentions, p.redrawn = newDraft(p.line), nil, tally{}
	p.d.spare, p.d.unitWeight = "label", true
	if p.atKeyword("strict") {
		p.next()
	}
	if p.directed = p.atKeyword("digraph"); !p.directed && !p.atKeyword("graph") {
		p.expected("graph or digraph, as in graph { a -- b }")
	}
	if p.next(); p.atID() {
		p.id("a name")
	}
	p.block(&scope{})
	p.accept(';')
	p.redrawn.tell(p.d, "took the direction of %s from the dir attribute", "edge")
}

func (p *dotParser) block(s *scope) {
	opened := p.line
	if s.depth > maxNesting {
		p.fail(errorAt(opened, "subgraphs are nested more than %d deep: flatten them", maxNesting))
	} else if !p.accept('{') {
		p.expected("{")
	}
	for p.kind != '}' && p.kind != scanner.EOF {
		if !p.accept(';') {
			p.statement(s)
		}
	}
	if !p.accept('}') {
		p.expected(fmt.Sprintf("} to close the { on line %d", opened))
	}
}

func (p *dotParser) statement(s *scope) {
	if p.kind == keyword && p.text != "subgraph" {
		word := p.text
		if p.next(); p.kind != '[' {
			p.expected("[ after " + word + ", which needs double quotes to be a name")
		}
		if set := p.attributes(); word == "edge" {
			s.own = set.over(s.own)
		}
		return
	}
	ends := []end{p.end(s, true)}
	for p.kind == arrow {
		if p.directed && p.text == "--" {
			p.fail(errorAt(p.line, "a digraph has no -- edges: write ->, or start the file with graph"))
		} else if !p.directed && p.text == "->" {
			p.fail(errorAt(p.line, "a graph has no -> edges: write --, or start the file with digraph"))
		} else if len(ends) > MaxListed {
			p.fail(tooManyListed(p.line))
		}
		p.next()
		ends = append(ends, p.end(s, false))
	}
	drawn := p.attributes().over(s.own).over(s.inherited)
	for i := 1; i < len(ends) && p.err == nil; i++ {
		p.connect(ends[i-1], ends[i], drawn)
	}
}

// An end is one side of an arrow: a range of the mentions, without repeats.
type end struct {
	first, limit, line int
	reopened           bool
}

// end reads a subgraph, or nodes with commas between them. At the start of a
// statement, it also passes over a graph's attribute, such as size=5.
func (p *dotParser) end(s *scope, start bool) end {
	e := end{first: len(p.mentions), line: p.line}
	if p.kind == '{' || p.atKeyword("subgraph") {
		e.reopened = p.subgraph(s)
	} else {
		for more := true; more; more = p.accept(',') {
			line, name := p.line, p.id("a node's name, as in a -- b")
			if start && p.accept('=') {
				p.id("a value after =")
				break
			}
			for p.accept(':') {
				p.id("a port after :")
			}
			p.fail(p.d.mention(name, line))
			p.mentions = append(p.mentions, p.d.index[name])
		}
	}
	own := p.mentions[e.first:]
	slices.Sort(own)
	e.limit = e.first + len(slices.Compact(own))
	p.mentions = p.mentions[:e.limit]
	return e
}

func (p *dotParser) subgraph(parent *scope) (reopened bool) {
	s := &scope{depth: parent.depth + 1}
	if p.accept(keyword) && p.atID() {
		name := p.id("a name")
		if parent.named == nil {
			parent.named = map[string]*scope{}
		}
		reopened = parent.named[name] != nil
		s = cmp.Or(parent.named[name], s)
		parent.named[name] = s
	}
	s.inherited = parent.own.over(parent.inherited)
	p.block(s)
	return reopened
}

func (p *dotParser) attributes() (s style) {
	for p.accept('[') {
		for !p.accept(']') && p.err == nil {
			key := p.id("an attribute, as in [weight=3], or ]")
			if !p.accept('=') {
				p.expected("= after the attribute " + quote(key))
			}
			switch value := strings.TrimSpace(p.id("a value after =")); key {
			case "weight":
				s.weight = value
			case "label":
				s.label = value
			case "dir":
				s.dir = value
			}
			_ = p.accept(',') || p.accept(';')
		}
	}
	return s
}

// connect joins every node of one end to every node of the other, in the
// direction of the arrowheads that Graphviz would draw.
func (p *dotParser) connect(from, to end, s style) {
	if from.reopened || to.reopened {
		p.fail(errorAt(to.line, "the edge ends at a subgraph that was also opened earlier: list its nodes, as in {a b}"))
	}
	oneWay := p.directed
	switch s.dir {
	case "forward", "back":
		oneWay = true
	case "both", "none":
		oneWay = false
	}
	tails, heads := p.mentions[from.first:from.limit], p.mentions[to.first:to.limit]
	if s.dir == "back" {
		tails, heads = heads, tails
	}
	if len(p.d.links)+len(tails)*len(heads) > MaxListed {
		p.fail(tooManyListed(to.line))
		return
	}
	for _, a := range tails {
		for _, b := range heads {
			p.fail(p.d.join(link{p.d.nodes[a].key, p.d.nodes[b].key, oneWay, s.weight, s.label, to.line}))
			if oneWay != p.directed || s.dir == "back" {
				p.redrawn.add(to.line)
			}
		}
	}
}
