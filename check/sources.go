package check

import (
	"go/token"
	"os"
	"strings"

	"github.com/sparseflow/sparseflow"
)

// sources knows which files findings may lie in, and what their lines say.
type sources struct {
	fset    *token.FileSet
	checked map[string]bool
	lines   map[string][]string
}

func newSources(prog *sparseflow.Program) *sources {
	s := &sources{checked: map[string]bool{}, lines: map[string][]string{}}
	for _, pkg := range prog.Packages {
		s.fset = pkg.Fset
		for _, file := range pkg.Source.Files {
			if pkg.Source.Target && !file.Generated {
				s.checked[file.Name] = true
			}
		}
	}
	return s
}

func (s *sources) isChecked(file string) bool { return s.checked[file] }

// quote fills in the source lines of a finding.
func (s *sources) quote(f Finding) Finding {
	f.Source = s.line(f.Position)
	for i, step := range f.Trace {
		f.Trace[i].Source = s.line(step.Position)
	}
	return f
}

func (s *sources) line(at token.Position) string {
	lines, read := s.lines[at.Filename]
	if !read {
		text, _ := os.ReadFile(at.Filename) // a finding stands without its line
		lines = strings.Split(string(text), "\n")
		s.lines[at.Filename] = lines
	}
	if at.Line < 1 || at.Line > len(lines) {
		return ""
	}
	return strings.TrimSuffix(lines[at.Line-1], "\r")
}
