package output

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/ir"
)

// Colour says whether text is written with a terminal's escape codes.
type Colour bool

func (c Colour) paint(code, text string) string {
	if !c || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func (c Colour) bold(text string) string { return c.paint("1", text) }
func (c Colour) dim(text string) string  { return c.paint("2", text) }
func (c Colour) fact(text string) string { return c.paint("36", text) }

var layout = strings.NewReplacer("\t", "    ", "\r", "", "\uFEFF", "")

// displayed is printable for text whose indentation matters.
func displayed(text string) string { return printable(layout.Replace(text)) }

func readLines(overlay ir.Overlay, name string) ([]string, error) {
	text, err := overlay.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var lines []string
	for line := range strings.Lines(string(text)) {
		lines = append(lines, strings.TrimRight(line, " \t\r\n"))
	}
	return lines, nil
}

// ValuesSource returns the targets' files with the facts in the right margin.
// A line with code that never runs has a cross in the left one.
func ValuesSource[T any](prog *sparseflow.Program, result *sparseflow.Result[T], verb string, colour Colour) ([]byte, error) {
	var out bytes.Buffer
	var errs []error
	for _, name := range prog.Files() {
		lines, err := readLines(prog.Overlay(), name)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		facts, dead := InFile(result, name)
		notes := make([][]string, len(lines))
		for _, f := range facts {
			note, i := f.Name+" "+verb+" "+displayed(abridged(f.Text)), f.Position.Line-1
			if i < len(lines) && (len(notes[i]) == 0 || !slices.Contains(notes[i][max(0, len(notes[i])-maxRepeat):], note)) {
				notes[i] = append(notes[i], note)
			}
		}
		listing(&out, name, lines, notes, dead, colour)
	}
	return out.Bytes(), errors.Join(errs...)
}

const (
	maxMargin = 72 // a longer line pushes its own facts to the right
	maxRepeat = 16 // how far back on a line a fact is looked for before it is repeated
)

// InFile returns the part of a result that lies in one file.
func InFile[T any](result *sparseflow.Result[T], name string) ([]sparseflow.Fact[T], []sparseflow.Range) {
	return within(result.Facts, name, func(f *sparseflow.Fact[T]) string { return f.Position.Filename }),
		within(result.Unreachable, name, func(r *sparseflow.Range) string { return r.Start.Filename })
}

func within[E any](sorted []E, name string, file func(*E) string) []E {
	sorted = sorted[sort.Search(len(sorted), func(i int) bool { return file(&sorted[i]) >= name }):]
	return sorted[:sort.Search(len(sorted), func(i int) bool { return file(&sorted[i]) > name })]
}

func listing(out *bytes.Buffer, name string, lines []string, notes [][]string, dead []sparseflow.Range, colour Colour) {
	fmt.Fprintln(out, colour.bold(displayed(Path(name))))
	width := func(line string) int { return utf8.RuneCountInString(displayed(line)) }
	for _, r := range dead {
		if i := r.Start.Line - 1; i < len(lines) {
			notes[i] = append(notes[i], "unreachable")
		}
	}
	margin := 0
	for i, line := range lines {
		if len(notes[i]) > 0 && width(line) <= maxMargin {
			margin = max(margin, width(line))
		}
	}
	digits := len(strconv.Itoa(len(lines)))
	for i, line := range lines {
		for len(dead) > 0 && dead[0].End.Line <= i {
			dead = dead[1:]
		}
		text, rule := dimmed(line, i+1, dead, colour), "│"
		if len(dead) > 0 && dead[0].Start.Line <= i+1 {
			rule = "×"
		}
		if len(notes[i]) > 0 {
			text += strings.Repeat(" ", max(0, margin-width(line))) + colour.fact("  ◂ "+strings.Join(notes[i], ", "))
		}
		fmt.Fprintln(out, strings.TrimRight(colour.dim(fmt.Sprintf("%*d %s", digits, i+1, rule))+" "+text, " "))
	}
	out.WriteByte('\n')
}

// dimmed returns a line with its dead parts dimmed. No range ends before the line.
func dimmed(line string, number int, dead []sparseflow.Range, colour Colour) string {
	var text strings.Builder
	done := 0
	for _, r := range dead {
		if r.Start.Line > number {
			break
		}
		from, to := done, len(line)
		if r.Start.Line == number {
			from = min(max(done, r.Start.Column-1), to)
		}
		if r.End.Line == number && r.End.Column > 0 {
			to = min(max(from, r.End.Column-1), to)
		}
		text.WriteString(displayed(line[done:from]) + colour.dim(displayed(line[from:to])))
		done = to
	}
	return text.String() + displayed(line[done:])
}
