package graphfile

import (
	"strings"
	"text/scanner"
	"unicode"
)

// A lexer splits DOT or GML into tokens. The first error sticks, and every
// token after it is the end of the file, so a parser need not check each step.
type lexer struct {
	in  scanner.Scanner
	err error

	kind rune // scanner.Ident, scanner.String, scanner.EOF, or the character itself
	text string
	line int
}

func (x *lexer) init(text string, inWord func(rune) bool) {
	x.in.Init(strings.NewReader(text))
	x.in.Mode = scanner.ScanIdents | scanner.ScanComments | scanner.SkipComments
	x.in.IsIdentRune = func(r rune, _ int) bool { return r != scanner.EOF && !unicode.IsSpace(r) && inWord(r) }
	x.in.Error = func(s *scanner.Scanner, cause string) {
		x.fail(errorAt(max(s.Line, 1), "%s: check that the file is whole, and saved as UTF-8", cause))
	}
}

// fail records err, if it is the first error.
func (x *lexer) fail(err error) {
	if x.err == nil && err != nil {
		x.err, x.kind = err, scanner.EOF
	}
}

func (x *lexer) set(kind rune, text string) {
	if x.err == nil {
		x.kind, x.text = kind, text
	}
}

// expected fails at the current token.
func (x *lexer) expected(what string) {
	found := quote(x.text)
	if x.kind == scanner.EOF {
		found = "the end of the file"
	}
	x.fail(errorAt(x.line, "found %s: expected %s", found, what))
}

// scan moves to the next word or character, past spaces and comments.
func (x *lexer) scan() {
	for x.err == nil {
		switch kind := x.in.Scan(); {
		case kind == '#':
			for x.in.Peek() != '\n' && x.in.Peek() != scanner.EOF {
				x.in.Next()
			}
		case kind == scanner.EOF:
			x.line = max(x.line, 1)
			x.set(kind, "")
			return
		case !unicode.IsSpace(kind):
			x.line = x.in.Line
			x.set(kind, x.in.TokenText())
			return
		}
	}
}

// until makes a string of the characters before the first that closes it.
func (x *lexer) until(closes func(rune) bool) {
	var s strings.Builder
	for r := x.in.Next(); !closes(r); r = x.in.Next() {
		if r == scanner.EOF {
			x.fail(errorAt(x.line, "the string that starts here never ends: close it"))
			return
		}
		s.WriteRune(r)
	}
	x.set(scanner.String, s.String())
}
