package check

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// A Baseline lists the findings that a project has chosen to live with for now.
// It holds no line numbers, so it survives code that moves.
type Baseline []Entry

// An Entry stands for one finding. Equal findings have an entry each.
type Entry struct {
	Rule string `json:"rule"`
	Anchor
	WayIn Anchor `json:"way-in,omitzero"`
}

// An Anchor is a line of code, known by what it says.
type Anchor struct {
	File string `json:"file"` // the import path of its directory, and its name
	Func string `json:"func,omitempty"`
	Code string `json:"code"`
}

// BaselineFormat is the text by which a baseline's file says what it is.
const BaselineFormat = "sparseflow baseline"

const baselineVersion = 1

type baselineFile struct {
	Format   string   `json:"format"`
	Version  int      `json:"version"`
	Findings Baseline `json:"findings"`
}

// ParseBaseline reads what [Baseline.Write] wrote. The name is for messages.
func ParseBaseline(name string, text []byte) (Baseline, error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	var file baselineFile
	err := json.Unmarshal(text, &file)
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:max(offset-1, 0)], []byte("\n")) }
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: this is not a baseline: %w", name, lineAt(bad.Offset), err)
	}
	if file.Format != BaselineFormat {
		return nil, fmt.Errorf(`%s:1: this is not a baseline: it lacks "format": %q`, name, BaselineFormat)
	}
	if file.Version != baselineVersion {
		return nil, fmt.Errorf("%s:1: version %d is not supported: this sparseflow reads version %d", name, file.Version, baselineVersion)
	}
	if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("%s:%d: %s cannot be a JSON %s", name, lineAt(bad.Offset), bad.Field, bad.Value)
	}
	for i, e := range file.Findings {
		if e.Rule == "" || e.File == "" {
			return nil, fmt.Errorf(`%s: entry %d needs a "rule" and a "file"`, name, i+1)
		}
	}
	return file.Findings, err
}

// Write writes the entries as JSON, sorted, with a line for each field.
func (b Baseline) Write(w io.Writer) error {
	sorted := append(Baseline{}, b...)
	slices.SortFunc(sorted, func(a, b Entry) int {
		return cmp.Or(a.compare(b.Anchor), cmp.Compare(a.Rule, b.Rule), a.WayIn.compare(b.WayIn))
	})
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(baselineFile{BaselineFormat, baselineVersion, sorted})
}

func (a Anchor) compare(b Anchor) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Func, b.Func), cmp.Compare(a.Code, b.Code))
}

func (m *modules) entryOf(f Finding) Entry {
	return Entry{f.Rule, m.anchorOf(f.Place), m.anchorOf(f.WayIn)}
}

func (m *modules) anchorOf(p Place) Anchor {
	if !p.Position.IsValid() {
		return Anchor{}
	}
	return Anchor{m.nameOf(p.Position.Filename), p.declaration(), strings.Join(strings.Fields(withoutComment(p.Source)), " ")}
}

// key is what two entries share if they stand for the same finding. A function
// may move to another file of its package.
func (e Entry) key() Entry {
	for _, a := range []*Anchor{&e.Anchor, &e.WayIn} {
		a.File, a.Code = path.Dir(a.File), strings.ReplaceAll(a.Code, " ", "")
	}
	return e
}

// subtract returns the findings that b lacks, and the entries of b that stand for
// none of them. Where there are more equal findings than entries, nothing tells
// which is new, so it returns them all.
func (b Baseline) subtract(findings []Finding, entries []Entry) (fresh []Finding, spare Baseline) {
	surplus := map[Entry]int{}
	for _, e := range b {
		surplus[e.key()]++
	}
	for _, e := range entries {
		surplus[e.key()]--
	}
	for i, f := range findings {
		if surplus[entries[i].key()] < 0 {
			fresh = append(fresh, f)
		}
	}
	for _, e := range b {
		if surplus[e.key()] > 0 {
			surplus[e.key()]--
			spare = append(spare, e)
		}
	}
	return fresh, spare
}
