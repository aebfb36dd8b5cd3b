// Package textfile reads text files as editors and shells save them.
package textfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a file's text as UTF-8, going by its byte-order mark if it has
// one. It refuses a file of more than limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	return read(path, limit, unicode.UTF8.NewDecoder())
}

// ReadDeclared is [Read] for a format that declares its own encoding, such as XML:
// without a byte-order mark, it returns the bytes as they are.
func ReadDeclared(path string, limit int64) ([]byte, error) { return read(path, limit, transform.Nop) }

func read(path string, limit int64, unmarked transform.Transformer) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // it was only read
	tooLarge := fmt.Errorf("%s is larger than the limit of %d MB: is it the right file?", path, limit>>20)
	if info, err := f.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	raw := &io.LimitedReader{R: f, N: limit + 1} // a pipe has no size
	text, err := io.ReadAll(transform.NewReader(raw, unicode.BOMOverride(unmarked)))
	if raw.N == 0 {
		return nil, tooLarge
	}
	return text, err
}
