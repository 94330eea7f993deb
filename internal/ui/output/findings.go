package output

import (
	"errors"
	"fmt"
	"go/token"
	"io"
	"strings"
	"unicode"

	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/errlist"
)

type placeRecord struct {
	location
	Func    string `json:"func,omitempty"`
	Message string `json:"message"`
}

type findingRecord struct {
	Kind string `json:"kind"`
	placeRecord
	Rule        string        `json:"rule"`
	Fingerprint string        `json:"fingerprint"`
	Trace       []placeRecord `json:"trace"`
}

func recordOf(p check.Place) placeRecord {
	return placeRecord{locationOf(p.Position), p.Func, p.Message}
}

// FindingsJSON writes one object for each finding. Errors are left to w, which is buffered.
func FindingsJSON(w io.Writer, findings []check.Finding) {
	encoder := JSONLines(w)
	for _, f := range findings {
		record := findingRecord{"finding", recordOf(f.Place), f.Rule, f.Fingerprint, make([]placeRecord, len(f.Trace))}
		for i, step := range f.Trace {
			record.Trace[i] = recordOf(step)
		}
		_ = encoder.Encode(&record)
	}
}

// FindingsText writes each finding with its line and its trace, and then a
// count. Errors are left to w, which is buffered.
func FindingsText(w io.Writer, report *check.Result, failure error) {
	for _, f := range report.Findings {
		fmt.Fprintf(w, "%s: %s [%s]\n", Path(f.Position.String()), printable(f.Message), f.Rule)
		if code, caret := excerpt(f.Place); code != "" {
			fmt.Fprintf(w, "    %s\n    %*s\n", code, caret+1, "^")
		}
		var shown token.Position
		for i, step := range f.Trace {
			fmt.Fprintf(w, "  %d. %s: %s\n", i+1, Path(step.Position.String()), printable(step.Message))
			if code, _ := excerpt(step); code != "" && (step.Position.Line != shown.Line || step.Position.Filename != shown.Filename) {
				fmt.Fprintf(w, "       %s\n", code)
			}
			shown = step.Position
		}
		fmt.Fprintln(w)
	}
	fmt.Fprint(w, Count(len(report.Findings), "finding"))
	if report.Ignored > 0 {
		fmt.Fprintf(w, ", and %d ignored", report.Ignored)
	}
	fmt.Fprintln(w, Incomplete(failure))
}

// Failure returns the text of an error, with a line for each of its causes.
func Failure(err error) string {
	var lines []string
	for _, cause := range errlist.Split(err) {
		text := cause.Error()
		if _, isGap := errors.AsType[*check.GapError](cause); isGap {
			text = Path(text)
		}
		lines = append(lines, text)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// splitLine cuts the line of a place at its column.
func splitLine(p check.Place) (before, after string) {
	at := min(max(p.Position.Column-1, 0), len(p.Source))
	return p.Source[:at], p.Source[at:]
}

// excerpt returns the code around a place, and how many characters come before it.
func excerpt(p check.Place) (code string, caret int) {
	const reach = 120
	left, right := splitLine(p)
	before, after := []rune(strings.TrimLeft(printable(left), " ")), []rune(strings.TrimRight(printable(right), " "))
	if len(before) > reach {
		before = append([]rune("..."), before[len(before)-reach:]...)
	}
	if len(after) > reach {
		after = append(after[:reach], []rune("...")...)
	}
	return string(before) + string(after), len(before)
}

// printable keeps source text from steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
}
