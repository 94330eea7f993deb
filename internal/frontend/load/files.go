package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The limits on input. A position in the IR has 32 bits.
const (
	maxFileSize  = 256 << 20
	maxTotalSize = math.MaxInt32
)

// A source is a file on its way to being parsed.
type source struct {
	name    string
	text    []byte
	base    int  // the token.Pos of its first byte
	cgo     bool // cgo wrote it
	skimmed bool // its function bodies are not wanted

	syntax *ast.File
	file   *token.File
	err    error
}

// A place is the range of positions that a file has. Files get theirs in a
// fixed order and keep them in every build, so positions do not vary between
// runs, and equal ones mean the same text.
type place struct{ base, size int }

type fileKey struct {
	name    string
	skimmed bool
}

func readFile(name string) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB", name, maxFileSize>>20)
	}
	return os.ReadFile(name)
}

// read returns the files of n, or records why it cannot.
func (l *loader) read(n *node) []source {
	if n.Error != nil {
		// The go command takes a file that is not there for an import path to download.
		if len(n.Match) > 0 && n.Dir == "" && strings.HasSuffix(n.ImportPath, ".go") {
			n.Error.Err = n.ImportPath + ": no such file or package"
		}
		n.errs = append(n.errs, n.Error)
		return nil
	}
	var sources []source
	for _, name := range n.GoFiles {
		sources = append(sources, source{name: filepath.Join(n.Dir, name)})
	}
	if n.skipsCgo() {
		for _, name := range n.CgoFiles {
			sources = append(sources, source{name: filepath.Join(n.Dir, name)})
		}
	} else if n.needsCgo() {
		written, why := l.cgo()
		if len(written[n.path()]) == 0 {
			n.errs = append(n.errs, fmt.Errorf("%s: cgo failed: %w", n.path(), why))
			return nil
		}
		for _, name := range written[n.path()] {
			sources = append(sources, source{name: name, cgo: true})
		}
	}
	for i := range sources {
		sources[i].skimmed = !n.lowered
		if err := l.readSource(&sources[i]); err != nil {
			n.errs = append(n.errs, err)
			return nil
		}
	}
	return sources
}

func (l *loader) readSource(s *source) (err error) {
	if s.text, err = readFile(s.name); err != nil {
		return err
	}
	at, seen := l.places[fileKey{s.name, s.skimmed}]
	switch {
	case seen && at.size != len(s.text):
		return fmt.Errorf("%s: the file changed while it was being loaded", s.name)
	case !seen && len(s.text) >= maxTotalSize-l.nextBase:
		return errors.New("the targets and their dependencies are larger than the limit of 2 GiB of Go source")
	case !seen:
		at = place{l.nextBase, len(s.text)}
		l.places[fileKey{s.name, s.skimmed}] = at
		l.nextBase += at.size + 1
	}
	s.base = at.base
	return nil
}

// telling are the comments that the loader reads. A file without any is parsed
// faster, with no comments.
var telling = [][]byte{[]byte("go:linkname"), []byte("go:embed"), []byte("go:noescape"), []byte("go:wasmexport"), []byte("go:cgo_unsafe_args"), []byte("DO NOT EDIT")}

func (s *source) parse() {
	text := s.text
	s.text = nil
	if s.skimmed {
		skimmed, opens := skim(text)
		if s.parseText(skimmed); s.err == nil && mayBeEmpty(s.syntax, opens) {
			return
		}
	}
	s.parseText(text)
}

func (s *source) parseText(text []byte) {
	mode := parser.SkipObjectResolution
	if slices.ContainsFunc(telling, func(word []byte) bool { return bytes.Contains(text, word) }) {
		mode |= parser.ParseComments
	}
	// The parser puts a file at the next free position of its set.
	fset := token.NewFileSet()
	if s.base > fset.Base() {
		fset.AddFile("", s.base-1, 0)
	}
	s.syntax, s.err = parser.ParseFile(fset, s.name, text, mode)
	s.file = fset.File(token.Pos(s.base))
}

// syntaxErrors returns what the parser found, at the places where it found it.
func (s *source) syntaxErrors() []error {
	list, _ := errors.AsType[scanner.ErrorList](s.err)
	var errs []error
	for _, e := range list {
		errs = append(errs, fmt.Errorf("%s: syntax error: %s", s.file.PositionFor(s.file.Pos(e.Pos.Offset), s.cgo), e.Msg))
	}
	return errs
}

// addFile enters a parsed file in the shared set, unless another build has.
func (l *loader) addFile(file *token.File) {
	l.adding.Lock()
	defer l.adding.Unlock()
	if l.fset.File(token.Pos(file.Base())) == nil {
		l.fset.AddExistingFiles(file)
	}
}

// isGenerated reads the mark of a file that only cgo's copy of was parsed.
func isGenerated(name string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.PackageClauseOnly|parser.ParseComments)
	return err == nil && ast.IsGenerated(file)
}
