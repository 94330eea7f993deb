package check

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/frontend/provenance"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// sources knows which files findings may lie in, and what their lines say.
type sources struct {
	overlay ir.Overlay
	choice  model.Choice
	fset    *token.FileSet
	checked map[string]bool // has an entry for each file whose kind is known
	files   map[string]*token.File
	lines   map[string][]string
}

func newSources(prog *sparseflow.Program, choice model.Choice) *sources {
	s := &sources{overlay: prog.Overlay(), choice: choice, checked: map[string]bool{}, lines: map[string][]string{}}
	for _, pkg := range prog.Packages {
		s.fset = pkg.Fset
		for _, file := range pkg.Source.Files {
			s.checked[file.Name] = s.checked[file.Name] || pkg.Source.Target && !file.Generated
		}
	}
	return s
}

func (s *sources) isChecked(file string) bool { return s.checked[file] }

func (s *sources) isReported(file string) bool { return s.checked[file] && !s.choice.Excludes(file) }

// atHandwrittenStep moves a finding whose sink is in a generated file to the last
// step of its trace that is not. The trace still goes on to the sink.
//
// One package at a time, generated code may join a source and a sink that both
// lie in other packages. The file of that last step is then checked from here on.
func (s *sources) atHandwrittenStep(f Finding) Finding {
	if s.isChecked(f.Position.Filename) {
		return f
	}
	for _, accepts := range []func(string) bool{s.isChecked, s.adopt} {
		for _, step := range slices.Backward(f.Trace) {
			if accepts(step.Position.Filename) {
				f.Pos, f.Position, f.End, f.Func = s.pos(step.Position), step.Position, step.End, step.Func
				if f.WayIn.Position == f.Position || !s.isChecked(f.WayIn.Position.Filename) {
					f.WayIn = Place{}
				}
				return f
			}
		}
	}
	return f
}

// adopt reports whether a file outside the program is handwritten, and if so checks it.
func (s *sources) adopt(file string) bool {
	if _, known := s.checked[file]; !known && file != "" && !provenance.InModuleCache(file) {
		header, err := parser.ParseFile(token.NewFileSet(), s.overlay.Actual(file), nil, parser.PackageClauseOnly|parser.ParseComments)
		s.checked[file] = err == nil && !ast.IsGenerated(header)
	}
	return s.checked[file]
}

// pos returns token.NoPos for a file that was not parsed as it stands, such as one that imports "C".
func (s *sources) pos(at token.Position) token.Pos {
	if s.files == nil {
		s.files = map[string]*token.File{}
		for file := range s.fset.Iterate {
			s.files[file.Name()] = file
		}
	}
	if file := s.files[at.Filename]; file != nil && file.PositionFor(file.Pos(at.Offset), false) == at {
		return file.Pos(at.Offset)
	}
	return token.NoPos
}

// quote fills in the source lines of a finding, and where each place ends.
func (s *sources) quote(f Finding) Finding {
	f.Place, f.WayIn = s.quoted(f.Place), s.quoted(f.WayIn)
	for i, step := range f.Trace {
		f.Trace[i] = s.quoted(step)
	}
	return f
}

func (s *sources) quoted(p Place) Place {
	if !p.Position.IsValid() {
		return p
	}
	p.Source = s.line(p.Position)
	start := p.Position.Column - 1
	if start < 0 || start >= len(p.Source) || p.End.Line == p.Position.Line {
		return p
	}
	length := len(p.Source) - start
	if !p.End.IsValid() {
		length = extent(p.Source[start:])
	}
	p.End = p.Position
	p.End.Column += length
	p.End.Offset += length
	return p
}

func (s *sources) line(at token.Position) string {
	lines, read := s.lines[at.Filename]
	if !read {
		text, _ := s.overlay.ReadFile(at.Filename) // a finding stands without its line
		lines = strings.Split(string(text), "\n")
		s.lines[at.Filename] = lines
	}
	if at.Line < 1 || at.Line > len(lines) {
		return ""
	}
	return strings.TrimSuffix(lines[at.Line-1], "\r")
}
