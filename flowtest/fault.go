package flowtest

import (
	"fmt"
	"strings"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// fault is a broken rule.
type fault struct {
	rule   string // which; shrinking keeps to it
	detail string
	line   int // 0 if it is about no place
}

func (f *fault) String() string { return f.rule + "\n" + f.detail }

func broken(rule, format string, args ...any) *fault {
	return &fault{rule: rule, detail: fmt.Sprintf(format, args...)}
}

// at places the fault at an instruction.
func (f *fault) at(in ir.Instr) *fault {
	if in.Func() == nil {
		return f
	}
	pos := in.Position()
	if !pos.IsValid() {
		pos = in.Func().Pkg.Position(in.Func().Pos)
	}
	what := in.Op().String()
	if name := in.VarName(); name != "" {
		what += " " + name
	}
	f.line, f.detail = pos.Line, fmt.Sprintf("%s (%s): %s", pos, what, f.detail)
	return f
}

// listing numbers the lines of a program and marks one.
func listing(source string, marked int) string {
	var out strings.Builder
	number := 0
	for line := range strings.Lines(source) {
		mark := ' '
		if number++; number == marked {
			mark = '>'
		}
		fmt.Fprintf(&out, "%c%3d  %s", mark, number, strings.ReplaceAll(line, "\t", "    "))
	}
	return out.String()
}

// show prints a fact about a value of the given kind.
func (c *checker[T]) show(fact T, kind ir.Kind) string {
	switch {
	case c.Equal(fact, c.Bottom()):
		return "⊥"
	case c.Equal(fact, c.Top()):
		return "⊤"
	}
	if text := flow.Format(c.Analysis, fact, kind); text != "" {
		return text
	}
	return fmt.Sprint(fact)
}
