package label

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
	"github.com/sparseflow/sparseflow/internal/engine/summary"
	"github.com/sparseflow/sparseflow/ir"
)

// Summaries is what the importers of some packages need to know of them, and of
// their own imports. It names files by their packages, so it holds in any checkout.
type Summaries struct {
	// Next, if set, has those of a second analysis, so that they are encoded together.
	Next *Summaries

	archive  *summary.Archive
	paths    []string
	reported []sketch.Key
}

// Summaries returns those of the packages that were analysed, for [Options.Imported].
func (r *Result[T]) Summaries() *Summaries {
	return &Summaries{nil, r.program.Archive(r.exported, portable), r.paths, slices.Sorted(maps.Keys(r.reported))}
}

func portable(note *sketch.Note) *sketch.Note {
	if note == nil {
		return nil
	}
	fn, _ := note.Source()
	stored := note.Stored()
	if fn != nil && stored.Position.IsValid() {
		stored.Position.Filename = path.Join(fn.Pkg.Types.Path(), filepath.Base(stored.Position.Filename))
	}
	return stored
}

// locate undoes portable for a file in the same tree as a package.
func locate(file string, near *ir.Package) string {
	dir := near.Source.Dir
	for prefix := near.Types.Path(); dir != "" && prefix != "." && prefix != "/"; prefix, dir = path.Dir(prefix), filepath.Dir(dir) {
		if rest, within := strings.CutPrefix(file, prefix+"/"); within {
			if _, err := os.Stat(filepath.Join(dir, rest)); err == nil {
				return filepath.Join(dir, rest)
			}
		}
	}
	return file
}

type encoded struct {
	Archive  *summary.Archive
	Paths    []string
	Reported []sketch.Key
	Next     *Summaries
}

// MarshalBinary encodes the summaries for the same version of this package.
func (s *Summaries) MarshalBinary() ([]byte, error) {
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(encoded{s.archive, s.paths, s.reported, s.Next})
	return buf.Bytes(), err
}

// UnmarshalBinary decodes what [Summaries.MarshalBinary] has returned.
func (s *Summaries) UnmarshalBinary(data []byte) error {
	all := encoded{Archive: new(summary.Archive)}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&all); err != nil {
		return fmt.Errorf("reading summaries: %w", err)
	}
	s.archive, s.paths, s.reported, s.Next = all.Archive, all.Paths, all.Reported, all.Next
	return nil
}
