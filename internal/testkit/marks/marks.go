// Package marks reads the expectations in the comments of test programs, and
// compares findings with them. Package flowtest is its public face.
package marks

import (
	"go/scanner"
	"go/token"
	"regexp"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// TB is the part of testing.TB that this package uses.
type TB interface {
	Helper()
	Errorf(format string, args ...any)
}

// A Line is one of a file.
type Line struct {
	File   string
	Number int
}

// LineOf returns the line of a position.
func LineOf(at token.Position) Line { return Line{at.Filename, at.Line} }

func (l Line) String() string { return token.Position{Filename: l.File, Line: l.Number}.String() }

// A Mark is a comment of the form "// KEY", "// KEY: TEXT", "// KEY NAME: TEXT" or
// "// KEY (TEXT)". A line may end in several.
type Mark struct {
	Line
	Key, Name, Text string
	Code            string // what stands before the comment
}

var form = regexp.MustCompile(`^([\w-]+)(?:(?: ([\pL\d_]+))?:\s*(.*)| (\(.*\)))?$`)

// Read returns the marks in the files of the targets, in order.
func Read(t TB, pkgs []*ir.Package) (all []Mark) {
	t.Helper()
	seen := map[string]bool{}
	for _, pkg := range pkgs {
		for _, file := range pkg.Source.Files {
			if !pkg.Source.Target || seen[file.Name] {
				continue
			}
			seen[file.Name] = true
			text, err := pkg.Source.Overlay.ReadFile(file.Name)
			if err != nil {
				t.Errorf("%v", err)
			}
			all = append(all, Parse(file.Name, string(text))...)
		}
	}
	return all
}

// Parse returns the marks in a text of Go or of IR.
func Parse(name, text string) (all []Mark) {
	file := token.NewFileSet().AddFile(name, -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), nil, scanner.ScanComments)
	for pos, tok, literal := s.Scan(); tok != token.EOF; pos, tok, literal = s.Scan() {
		if tok != token.COMMENT || !strings.HasPrefix(literal, "//") {
			continue
		}
		at := file.PositionFor(pos, false)
		for part := range strings.SplitSeq(literal[len("//"):], " // ") {
			if m := form.FindStringSubmatch(strings.TrimSpace(part)); m != nil {
				all = append(all, Mark{LineOf(at), m[1], m[2], m[3] + m[4], text[at.Offset-at.Column+1 : at.Offset]})
			}
		}
	}
	return all
}
