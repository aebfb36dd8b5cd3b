package counterexamples

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/recount/recount/internal/textfile"
)

// MaxFileSize is the size in bytes of the largest file that [Load] reads.
const MaxFileSize = 1 << 30

// CanSave returns an error if [Trace.Save] is sure to fail for a path.
func CanSave(path string) error {
	if ext := strings.ToLower(filepath.Ext(path)); ext != ".json" && ext != ".txt" {
		return fmt.Errorf("cannot tell a trace's format from the name %q: end it in .json or .txt", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot save a trace in %q: create that directory first", filepath.Dir(path))
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot save a trace as %q, which is a directory: give another name", path)
	}
	return nil
}

// Save writes the trace as JSON to a .json file, or as a story to a .txt file.
func (t *Trace) Save(path string) error {
	if err := CanSave(path); err != nil {
		return err
	}
	var out bytes.Buffer
	if strings.EqualFold(filepath.Ext(path), ".txt") {
		fmt.Fprintf(&out, "%s\n\n%s", t.Instance, t)
	} else {
		encoder := json.NewEncoder(&out)
		encoder.SetIndent("", " ")
		if err := encoder.Encode(t); err != nil {
			return err
		}
	}
	return os.WriteFile(path, out.Bytes(), 0o644)
}

// Load reads a trace from a JSON file.
func Load(path string) (*Trace, error) {
	text, err := textfile.Read(path, MaxFileSize)
	if err != nil {
		return nil, err
	}
	var t Trace
	if err = json.Unmarshal(text, &t); err == nil {
		err = t.validate()
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	} else if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("unexpected %s at %q", mistyped.Value, "."+mistyped.Field)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a whole trace (%w): give a .json file that --trace wrote", path, err)
	}
	return &t, nil
}

func (t *Trace) validate() error {
	switch {
	case t.Format > Format:
		return fmt.Errorf("its format is %d, which needs a newer recount", t.Format)
	case t.Format < 1:
		return errors.New(`it has no "format"`)
	case t.Steps == nil:
		return errors.New(`it has no "steps"`)
	case t.LoopStart != nil && (*t.LoopStart < 0 || *t.LoopStart >= len(t.Steps)):
		return fmt.Errorf(`its "loop_start" is %d, but it has %d steps`, *t.LoopStart, len(t.Steps))
	}
	return t.Instance.Graph().Err()
}
