package sparseflow

import (
	"bytes"
	"go/token"
	"os"
	"regexp"
	"slices"

	"github.com/sparseflow/sparseflow/internal/frontend/position"
	"github.com/sparseflow/sparseflow/ir"
)

// A locator finds the places in the user's files that positions stand for.
//
// A file that imports "C" is compiled from cgo's rewriting of it. The line
// directives there lead back only roughly: cgo adds code of its own, and moves
// the arguments of calls. So each such place is checked against the original.
type locator struct {
	pkg      *ir.Package
	rewrites map[*token.File]*rewrite
}

// A rewrite is a file before and after cgo, in lines. It is empty if nothing in
// it can be traced back.
type rewrite struct {
	name          string
	before, after [][]byte
}

var lineDirective = regexp.MustCompile(`(?m)^//line .*|/\*line [^*]*\*/`)

func newLocator(builds []*ir.Package) *locator {
	// Test files cannot use cgo, so any build that does has all of its files.
	foreign := slices.IndexFunc(builds, func(pkg *ir.Package) bool { return pkg.Source.Foreign })
	return &locator{builds[max(foreign, 0)], map[*token.File]*rewrite{}}
}

// isInFile is false in a package that was built by hand without positions.
func (l *locator) isInFile(pos token.Pos) bool {
	return l.pkg.Source.ID != "" || l.pkg.Fset != nil && l.pkg.Fset.File(pos) != nil
}

func (l *locator) isRewritten(pos token.Pos) bool {
	return l.pkg.Source.Foreign && position.IsCgoOutput(l.pkg.Fset.File(pos))
}

// isUsers reports whether the user wrote the text at pos.
func (l *locator) isUsers(pos token.Pos, text string) bool {
	if !l.isRewritten(pos) {
		return true
	}
	_, found := l.locate(pos, text)
	return found
}

// locate returns where the text at pos stands, if the user wrote it.
func (l *locator) locate(pos token.Pos, text string) (token.Position, bool) {
	at := l.pkg.Position(pos)
	if !l.isRewritten(pos) {
		return at, true
	}
	file := l.pkg.Fset.File(pos)
	raw := file.PositionFor(pos, false)
	r := l.rewrite(file, at.Filename)
	if r.name != at.Filename || at.Line > len(r.before) || raw.Line > len(r.after) {
		return at, false
	}
	line, lead := r.before[at.Line-1], r.after[raw.Line-1][:raw.Column-1]
	if found := lineDirective.FindAllIndex(lead, -1); found != nil {
		lead = lead[found[len(found)-1][1]:]
	}
	// The column is right if cgo changed nothing since it last gave one.
	at.Offset = 0
	if at.Column < 1 || at.Column-1 > len(line) || !bytes.HasSuffix(line[:at.Column-1], lead) || !bytes.HasPrefix(line[at.Column-1:], []byte(text)) {
		at.Column = 0
	}
	return at, bytes.Contains(line, []byte(text))
}

func (l *locator) rewrite(file *token.File, original string) *rewrite {
	if r := l.rewrites[file]; r != nil {
		return r
	}
	r := new(rewrite)
	l.rewrites[file] = r
	if !l.pkg.Source.HasFile(original) {
		return r
	}
	before, err := l.pkg.Source.Overlay.ReadFile(original)
	if err != nil || lineDirective.Match(before) { // the user's own cannot be told from cgo's
		return r
	}
	if after, err := os.ReadFile(file.Name()); err == nil {
		*r = rewrite{original, bytes.Split(before, []byte("\n")), bytes.Split(after, []byte("\n"))}
	}
	return r
}
