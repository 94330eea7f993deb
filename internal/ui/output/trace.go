package output

import (
	"fmt"
	"go/token"
	"io"

	"github.com/sparseflow/sparseflow/check"
)

// stepsThatMatter picks the steps where the data enters, takes its way in and
// arrives, and each guess. It never leaves out just one step, which would save no line.
func stepsThatMatter(f check.Finding) []bool {
	const short, atStart, atEnd = 7, 2, 2
	kept := make([]bool, len(f.Trace))
	for i, step := range f.Trace {
		kept[i] = len(kept) <= short || i < atStart || i >= len(kept)-atEnd || step.Guess ||
			step.Position.IsValid() && (step.Position == f.WayIn.Position || step.Position == f.Position)
	}
	for i := 1; i < len(kept)-1; i++ {
		kept[i] = kept[i] || kept[i-1] && kept[i+1]
	}
	return kept
}

// writeTrace reports whether it left out any step.
func writeTrace(w io.Writer, f check.Finding, whole bool) (cut bool) {
	var shown token.Position
	kept, skipped := stepsThatMatter(f), 0
	for i, step := range f.Trace {
		if !whole && !kept[i] {
			skipped++
			continue
		}
		if skipped > 0 {
			fmt.Fprintf(w, "     ... %s\n", Count(skipped, "step"))
			cut, skipped = true, 0
		}
		fmt.Fprintf(w, "  %d. %s: %s\n", i+1, Path(step.Position.String()), printable(StepMessage(step)))
		repeats := step.Position == f.Position || step.Position.Line == shown.Line && step.Position.Filename == shown.Filename
		if code, _ := excerpt(step); code != "" && !repeats {
			fmt.Fprintf(w, "       %s\n", code)
		}
		shown = step.Position
	}
	return cut
}

// StepMessage says what happens at a step, and whether that is a guess.
func StepMessage(step check.Place) string {
	if step.Guess {
		return step.Message + " (a guess)"
	}
	return step.Message
}
