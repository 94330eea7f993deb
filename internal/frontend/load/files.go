package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/internal/frontend/salvage"
	"github.com/sparseflow/sparseflow/ir"
)

// The limits on input. A position in the IR has 32 bits.
const (
	maxFileSize  = 256 << 20
	maxTotalSize = math.MaxInt32
)

// A source is a file on its way to being parsed.
type source struct {
	stamp
	text    []byte // nil if it is still to be read
	base    int    // the token.Pos of its first byte
	pkg     string // the name of its package
	skimmed bool   // its function bodies are not wanted

	syntax *ast.File
	file   *token.File
	err    error
	faults []salvage.Fault // its syntax errors
	doubts []token.Pos     // see [salvage.Parse]
}

// A place is the range of positions that a file has. Files get theirs in a
// fixed order and keep them in every build, so positions do not vary between
// runs, and equal ones mean the same text.
type place struct {
	base  int
	stamp stamp
}

type fileKey struct {
	name    string
	skimmed bool
}

func readFile(overlay ir.Overlay, name string) ([]byte, error) {
	if info, err := os.Stat(overlay.Actual(name)); err == nil && info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB", name, maxFileSize>>20)
	}
	return overlay.ReadFile(name)
}

// read returns the files of n, or records why it cannot.
func (l *loader) read(n *node) []source {
	if n.Error != nil && (n.Name == "" || len(n.GoFiles)+len(n.CgoFiles) == 0) {
		// The go command takes a file that is not there for an import path to download.
		if len(n.Match) > 0 && n.Dir == "" && strings.HasSuffix(n.ImportPath, ".go") {
			n.Error.Err = n.ImportPath + ": no such file or package"
		}
		return nil
	}
	var sources []source
	for _, name := range n.GoFiles {
		sources = append(sources, source{stamp: stamp{name: filepath.Join(n.Dir, name)}})
	}
	for _, name := range l.cgoFiles(n) {
		sources = append(sources, source{stamp: stamp{name: name}})
	}
	for i := range sources {
		sources[i].skimmed, sources[i].pkg = !n.lowered, n.Name
		if err := l.readSource(&sources[i]); err != nil {
			n.errs = append(n.errs, err)
			return nil
		}
		n.stamps = append(n.stamps, sources[i].stamp)
	}
	return sources
}

// cgoFiles returns what cgo writes for n. If that is not needed or fails, it
// returns the user's own files, in which no name of C has a type.
func (l *loader) cgoFiles(n *node) (names []string) {
	if !n.needsCgo() {
		return nil
	}
	if !n.skipsCgo() && n.Error == nil {
		results, err := l.cgo()
		if err == nil {
			names, err = results[n.path()].written()
		}
		if err == nil {
			return names
		}
		n.errs = append(n.errs, fmt.Errorf("%s: cgo failed: %w", n.path(), err))
	}
	n.withoutCgo = true
	for _, name := range n.CgoFiles {
		names = append(names, filepath.Join(n.Dir, name))
	}
	return names
}

// readSource stamps a file and gives it its place. One that is skimmed gets a
// second place too, in case its bodies are asked for later.
func (l *loader) readSource(s *source) (err error) {
	if s.stamp, s.text, err = l.settings.stamp(s.name); err != nil {
		return err
	}
	if s.base, err = l.reserve(s.stamp, false); err == nil && s.skimmed {
		s.base, err = l.reserve(s.stamp, true)
	}
	return err
}

func (l *loader) reserve(file stamp, skimmed bool) (base int, err error) {
	at, seen := l.places[fileKey{file.name, skimmed}]
	switch {
	case seen && at.stamp != file:
		return 0, changedError(file.name)
	case !seen && file.size >= maxTotalSize-l.nextBase:
		return 0, errors.New("the targets, and their dependencies counted twice, are larger than the limit of 2 GiB of Go source")
	case !seen:
		at = place{l.nextBase, file}
		l.places[fileKey{file.name, skimmed}] = at
		l.nextBase += file.size + 1
	}
	return at.base, nil
}

func changedError(name string) error {
	return fmt.Errorf("%s: the file changed while it was being loaded", name)
}

// fill reads the files that were stamped without it.
func fill(sources []source) (err error) {
	for i := range sources {
		if s := &sources[i]; s.text == nil {
			if s.text, err = os.ReadFile(s.name); err != nil {
				return err
			}
			if len(s.text) != s.size {
				return changedError(s.name)
			}
		}
	}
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
	if s.parseText(text); s.err != nil {
		s.syntax, s.faults, s.doubts = salvage.Parse(s.file, text, s.pkg)
		if len(s.faults) == 0 { // as when an import comes late
			s.faults = []salvage.Fault{{Msg: s.err.Error()}}
		}
	}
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

// addFile enters a parsed file in the shared set, unless another build has.
// It returns the one that is there.
func (l *loader) addFile(file *token.File) *token.File {
	l.adding.Lock()
	defer l.adding.Unlock()
	if known := l.fset.File(token.Pos(file.Base())); known != nil {
		return known
	}
	l.fset.AddExistingFiles(file)
	return file
}

// isGenerated reads the mark of a file that only cgo's copy of was parsed.
func isGenerated(overlay ir.Overlay, name string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), overlay.Actual(name), nil, parser.PackageClauseOnly|parser.ParseComments)
	return err == nil && ast.IsGenerated(file)
}
