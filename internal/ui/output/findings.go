package output

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/ir"
)

type placeRecord struct {
	location
	Func    string `json:"func,omitempty"`
	Message string `json:"message"`
	EndCol  int    `json:"end_col,omitempty"`
	Guess   bool   `json:"guess,omitempty"`
}

type findingRecord struct {
	Kind string `json:"kind"`
	placeRecord
	Rule        string        `json:"rule"`
	Severity    string        `json:"severity"`
	Confidence  string        `json:"confidence"`
	CWE         int           `json:"cwe,omitempty"`
	Fingerprint string        `json:"fingerprint"`
	Trace       []placeRecord `json:"trace"`
}

func recordOf(p check.Place) placeRecord {
	return placeRecord{locationOf(p.Position), p.Func, p.Message, p.End.Column, p.Guess}
}

// FindingsJSON writes one object for each finding. Errors are left to w, which is buffered.
func FindingsJSON(w io.Writer, findings []check.Finding) {
	encoder := JSONLines(w)
	for _, f := range findings {
		record := findingRecord{"finding", recordOf(f.Place), f.Rule, f.Severity.String(), f.Confidence.String(), f.CWE, f.Fingerprint, make([]placeRecord, len(f.Trace))}
		for i, step := range f.Trace {
			record.Trace[i] = recordOf(step)
		}
		_ = encoder.Encode(&record)
	}
}

// Grade says how bad and how sure a finding is.
func Grade(f check.Finding) string {
	return fmt.Sprintf("%s severity, %s confidence%s", f.Severity, f.Confidence, weakness(f.CWE))
}

func weakness(cwe int) string {
	if cwe == 0 {
		return ""
	}
	return fmt.Sprintf(", CWE-%d", cwe)
}

// FindingsText writes each finding with its line and its trace, and then a
// count. Errors are left to w, which is buffered.
func FindingsText(w io.Writer, report *check.Result, wholeTraces bool, failure error) {
	cut := false
	for i, f := range report.Findings {
		if i > 0 && report.Findings[i-1].Position == f.Position && report.Findings[i-1].Rule == f.Rule {
			fmt.Fprintf(w, "  another way in, at %s: %s\n", Path(cmp.Or(f.WayIn.Position, f.Position).String()), Grade(f))
		} else {
			writeHeading(w, f)
		}
		cut = writeTrace(w, f, wholeTraces) || cut
		fmt.Fprintln(w)
	}
	if cut {
		fmt.Fprintln(w, "--trace=full shows every step")
	}
	writeCount(w, report, failure)
}

// FindingsSource writes the files that have findings, with those and the steps of
// their traces in the right margin. The error is that of reading the files.
func FindingsSource(w io.Writer, report *check.Result, overlay ir.Overlay, colour Colour, failure error) error {
	byFile := map[string][]check.Place{}
	for i, f := range report.Findings {
		f.Message = fmt.Sprintf("%d: %s [%s]", i+1, f.Message, f.Rule)
		byFile[f.Position.Filename] = append(byFile[f.Position.Filename], f.Place)
		for j, step := range f.Trace {
			if step.Source != "" && step.Position != f.Position {
				step.Message = fmt.Sprintf("%d.%d: %s", i+1, j+1, StepMessage(step))
				byFile[step.Position.Filename] = append(byFile[step.Position.Filename], step)
			}
		}
	}
	var out bytes.Buffer
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		lines, err := readLines(overlay, name)
		errs = append(errs, err)
		notes := make([][]string, len(lines))
		for _, p := range byFile[name] {
			if i := p.Position.Line - 1; 0 <= i && i < len(lines) {
				notes[i] = append(notes[i], displayed(p.Message))
			}
		}
		listing(&out, name, lines, notes, nil, colour)
	}
	_, _ = out.WriteTo(w)
	writeCount(w, report, failure)
	return errors.Join(errs...)
}

func writeCount(w io.Writer, report *check.Result, failure error) {
	fmt.Fprint(w, Count(len(report.Findings), "finding"))
	if report.Known > 0 {
		fmt.Fprintf(w, ", %d more in the baseline", report.Known)
	}
	if len(report.Fixed) > 0 {
		fmt.Fprintf(w, ", %d fixed", len(report.Fixed))
	}
	if report.Ignored > 0 {
		fmt.Fprintf(w, ", and %d ignored", report.Ignored)
	}
	fmt.Fprintln(w, Incomplete(failure))
}

// Notes writes what there is to know beside the findings. Unless all are wanted,
// the notes about limits share one line.
func Notes(w io.Writer, report *check.Result, all bool) {
	limits := 0
	for _, note := range report.Notes {
		if note.Limit {
			limits++
		}
	}
	for _, note := range report.Notes {
		switch {
		case !all && note.Limit && limits > 1:
		case note.Position.IsValid():
			fmt.Fprintf(w, "%s: note: %s\n", Path(note.Position.String()), note.Message)
		default:
			fmt.Fprintf(w, "note: %s\n", note.Message)
		}
	}
	if !all && limits > 1 {
		fmt.Fprintf(w, "note: the analysis met %d limits, where a flow may be missed or false; --notes lists them\n", limits)
	}
	for _, e := range report.Fixed {
		line := fmt.Sprintf("fixed: %s: %s [%s]", cmp.Or(e.Func, e.File), e.Code, e.Rule)
		if e.WayIn.File != "" {
			line += ", by way of " + cmp.Or(e.WayIn.Func, e.WayIn.File)
		}
		fmt.Fprintln(w, printable(line))
	}
}

func writeHeading(w io.Writer, f check.Finding) {
	fmt.Fprintf(w, "%s: %s [%s]\n", Path(f.Position.String()), printable(f.Message), f.Rule)
	if code, caret := excerpt(f.Place); code != "" {
		fmt.Fprintf(w, "    %s\n    %*s %s\n", code, caret+1, "^", Grade(f))
	} else {
		fmt.Fprintf(w, "    %s\n", Grade(f))
	}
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
