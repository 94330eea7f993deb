// Package irtext reads programs that are written in the IR itself.
//
// It reads all that [ir.Package.Listing] prints, before or after SSA, and gives
// back the same functions with the same numbers. It also reads a shorthand for
// people, and spells that out as lowering would:
//
//	func abs(x int) int            func main.abs(x int) int
//	    if x < 0, flip, done       b0:
//	flip:                              v0 = param x, #0 : int
//	    x = neg x                      v1 = get x : int
//	done:                              v2 = const 0 : int
//	    return x                       v3 = lt v1, v2 : bool
//	                                   if v3, b1, b3
//	                               b1: <- b0
//	                                   v11 = assume x, v1 < v2 : int
//	                                   ...
//
// A file is read in phases. Its lines are first sorted into packages and
// declarations, so that the order of those does not matter. Then the declarations
// become go/types objects. Each body is then read into steps, the steps get
// their types, and they become instructions. docs/ir.md has the grammar.
package irtext

import (
	"errors"
	"fmt"
	"go/token"
	"iter"
	"math"
	"runtime"
	"strconv"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/ssa"
)

// Extension ends the name of a file of IR.
const Extension = ".ir"

// An Error says where a text is wrong, and why.
type Error struct {
	Position token.Position
	Cause    string
}

func (e *Error) Error() string { return e.Position.String() + ": " + e.Cause }

// Parse returns the packages of a text, verified and in SSA form, as targets.
// It adds a file of the given name to fset. The error is the first [*Error].
func Parse(fset *token.FileSet, name string, text []byte) ([]*ir.Package, error) {
	return parse(fset, name, string(text), true)
}

// ParseAsWritten is [Parse] without the conversion to SSA form.
func ParseAsWritten(fset *token.FileSet, name string, text []byte) ([]*ir.Package, error) {
	return parse(fset, name, string(text), false)
}

// A file is what the packages of one text share.
type file struct {
	cursor
	fset      *token.FileSet
	filename  string
	source    string
	toSSA     bool
	converter ssa.Converter
	// allowance is the work left for what can cost more than its text: gaps in
	// the numbering, and types that nest by value.
	allowance int
}

func parse(fset *token.FileSet, name, text string, toSSA bool) (pkgs []*ir.Package, err error) {
	if len(text) >= math.MaxInt32-fset.Base() {
		return nil, &Error{token.Position{Filename: name}, "the files exceed the limit of 2 GiB"}
	}
	lines := fset.AddFile(name, -1, len(text))
	f := &file{cursor: cursor{base: token.Pos(lines.Base())}, fset: fset, filename: name, source: text, toSSA: toSSA, allowance: 1<<20 + len(text)}
	starts := []int{0}
	for line := range f.lines(0, len(text)) {
		if line.start > 0 {
			starts = append(starts, line.start)
		}
	}
	lines.SetLines(starts)

	defer func() {
		if cause := recover(); cause != nil {
			fault := f.faultOf(cause)
			pkgs, err = nil, &Error{fset.Position(fault.Pos), fault.Error()}
		}
	}()
	for i, u := range f.units() {
		pkg := u.build()
		// What shares a directory counts as the builds of one package, so each has its own.
		pkg.Source.Dir = name
		if i > 0 {
			pkg.Source.Dir += "#" + strconv.Itoa(i+1)
		}
		pkgs = append(pkgs, pkg)
	}
	return pkgs, nil
}

// faultOf explains a panic: one of ours, or that by which go/types refuses a type.
func (f *file) faultOf(cause any) *ir.Fault {
	switch cause := cause.(type) {
	case *ir.Fault:
		return cause
	case runtime.Error:
		return &ir.Fault{Pos: f.pos(), Cause: fmt.Errorf("internal error: %w", cause)}
	}
	return &ir.Fault{Pos: f.pos(), Cause: fmt.Errorf("invalid type: %v", cause)}
}

// failAt abandons the file.
func failAt(pos token.Pos, format string, args ...any) {
	panic(&ir.Fault{Pos: pos, Cause: fmt.Errorf(format, args...)})
}

// must abandons the file if there is an error, at pos unless that has a place of its own.
func must(pos token.Pos, err error) {
	if fault, ok := errors.AsType[*ir.Fault](err); ok {
		panic(fault)
	} else if err != nil {
		panic(&ir.Fault{Pos: pos, Cause: err})
	}
}

func (f *file) spend(pos token.Pos, work int, what string) {
	f.allowance -= work
	if f.allowance < 0 {
		failAt(pos, "%s", what)
	}
}

// An extent is a part of the file, by offsets.
type extent struct{ start, end int }

// lines yields the lines in a part of the file, and puts the cursor at each.
func (f *file) lines(start, end int) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		for start < end {
			line := extent{start, end}
			if n := strings.IndexByte(f.source[start:end], '\n'); n >= 0 {
				line.end = start + n
			}
			f.seek(line)
			if !yield(line) {
				return
			}
			start = line.end + 1
		}
	}
}

const byteOrderMark = "\uFEFF"

func (f *file) seek(to extent) {
	f.text, f.at, f.nesting = f.source[:to.end], to.start, 0
	if strings.HasPrefix(f.text[f.at:], byteOrderMark) {
		f.at += len(byteOrderMark)
	}
}

// rest returns what the cursor has yet to read of its line.
func (f *file) rest() extent { return extent{f.at, len(f.text)} }

// units sorts the lines by package and by what they declare.
func (f *file) units() []*unit {
	var units []*unit
	var open *funcDecl // the function whose body the lines belong to
	for line := range f.lines(0, len(f.source)) {
		if f.atEnd() {
			continue
		}
		keyword := f.keyword()
		if keyword.text == "" {
			if open == nil {
				f.fail("expected package, import, type, var or func, found %s", f.found())
			}
			open.body.end = line.end
			continue
		}
		if keyword.text == "package" || units == nil {
			units = append(units, newUnit(f, keyword))
		}
		open = units[len(units)-1].note(keyword)
	}
	if units == nil {
		failAt(f.base, "the file declares nothing")
	}
	return units
}

// keyword reads the word that opens a declaration, if the line has one. The same
// words may name variables and blocks.
func (f *file) keyword() word {
	start := f.at
	switch w := f.ident(); w.text {
	case "package", "import", "type", "var", "func", "linked", "noescape", "tested":
		if next := f.peek(); next != '=' && next != ':' && next != '.' {
			return w
		}
	}
	f.at = start
	return word{}
}
