package check

import (
	"fmt"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/internal/errlist"
)

// A GapError is a place where an analysis met a limit and dropped what it was
// following, so that a finding may be missing.
type GapError Note

func (e *GapError) Error() string { return fmt.Sprintf("%s: %s", e.Position, e.Message) }

// sortGaps makes an error of the gaps where work was abandoned, wherever they
// lie, and notes of the others. A comment that ignores every taint rule on a
// line accepts its gaps too, which then are only notes.
func sortGaps(gaps []taint.Gap, src *sources, ig *ignores) ([]Note, error) {
	var abandoned, assumed []taint.Gap
	for _, gap := range gaps {
		switch {
		case gap.Abandoned && !ig.cover(Finding{Rule: TaintGroup, Place: Place{Position: gap.Position}}):
			abandoned = append(abandoned, gap)
		case src.isReported(gap.Position.Filename):
			assumed = append(assumed, gap)
		}
	}
	var errs []error
	for _, note := range notesOf(abandoned) {
		errs = append(errs, new(GapError(note)))
	}
	return notesOf(assumed), errlist.Join(errs...)
}

// notesOf gives each message once, at its first place.
func notesOf(gaps []taint.Gap) (notes []Note) {
	places := map[string]int{}
	for _, gap := range gaps {
		places[gap.Message]++
		if places[gap.Message] == 1 {
			notes = append(notes, Note{gap.Position, gap.Message, true})
		}
	}
	for i, note := range notes {
		if n := places[note.Message]; n > 1 {
			notes[i].Message += fmt.Sprintf(" (the first of %d places)", n)
		}
	}
	return notes
}
