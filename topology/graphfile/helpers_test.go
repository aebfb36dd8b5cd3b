package graphfile

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"
)

// A sample is a file, and what comes of reading it: a summary of its networks,
// or the start of an error from the line number on.
type sample struct{ name, text, want string }

// summary gives a network as "edges | names | note | note".
func summary(networks []Network) string {
	var lines []string
	for _, n := range networks {
		parts := []string{strings.TrimPrefix(n.Graph.String(), "edges:")}
		if n.Names != nil {
			parts = append(parts, strings.Join(n.Names, ","))
		}
		lines = append(lines, strings.Join(append(parts, n.Notes...), " | "))
	}
	return strings.Join(lines, "\n")
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

var located = regexp.MustCompile(`^[1-9]\d*: `)

func check(t *testing.T, file string, samples []sample) {
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) {
			path := write(t, file, s.text)
			networks, err := Read(path)
			switch {
			case err != nil && (!located.MatchString(s.want) || !strings.HasPrefix(err.Error(), path+":"+s.want)):
				t.Errorf("got the error %s\nwant %s", strings.TrimPrefix(err.Error(), path+":"), s.want)
			case err == nil && summary(networks) != s.want:
				t.Errorf("got  %s\nwant %s", summary(networks), s.want)
			}
		})
	}
}

// fuzz checks that any content gives sound networks, or an error with a line
// number, and that errors and notes are safe to print.
func fuzz(f *testing.F, file string, samples []sample) {
	for _, s := range samples {
		f.Add([]byte(s.text))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		networks, err := formatOf(file).networks(content)
		var messages []string
		if err != nil {
			messages = append(messages, err.Error())
			if !located.MatchString(err.Error()) {
				t.Errorf("%q has no line number", err)
			}
		} else if len(networks) == 0 {
			t.Error("neither a network nor an error")
		}
		for _, n := range networks {
			messages = append(messages, n.Notes...)
			if n.Graph.Err() != nil || n.Names != nil && len(n.Names) != n.Graph.N() {
				t.Errorf("%v has the names %q", n.Graph, n.Names)
			}
		}
		for _, m := range messages {
			if strings.ContainsFunc(m, unicode.IsControl) || len(m) > 2000 {
				t.Errorf("%q is not one short line", m)
			}
		}
	})
}

// numbered repeats a format for the numbers 1 to n.
func numbered(format string, n int) string {
	var s []byte
	for i := range n {
		s = fmt.Appendf(s, format, i+1)
	}
	return string(s)
}
