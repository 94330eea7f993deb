package load

import (
	"bytes"
	"errors"
	"go/ast"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// assemblySymbols returns what a package's assembly can use or must define. The
// assembler's macros paste no tokens, so each symbol stands whole in some file.
func (n *node) assemblySymbols(syntax []*ast.File) ([]symbol, error) {
	if len(n.SFiles) == 0 {
		return nil, nil
	}
	var symbols []symbol
	files := slices.Clone(n.SFiles)
	for i := 0; i < len(files); i++ {
		path := files[i]
		if !filepath.IsAbs(path) {
			path = filepath.Join(n.Dir, path)
		}
		text, err := os.ReadFile(path)
		if i >= len(n.SFiles) && errors.Is(err, fs.ErrNotExist) {
			continue // a header of the toolchain
		} else if err != nil {
			return nil, err
		}
		symbols = appendSymbols(symbols, n.path(), text)
		for _, match := range include.FindAllSubmatch(text, -1) {
			if header := string(match[1]); !slices.Contains(files, header) {
				files = append(files, header)
			}
		}
	}
	for _, file := range syntax {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body == nil && fn.Recv == nil {
				symbols = append(symbols, symbol{n.path(), fn.Name.Name})
			}
		}
	}
	return symbols, nil
}

var (
	include  = regexp.MustCompile(`#[^"\n]*include[^"\n]*"([^"\n]+)"`)
	toLinker = strings.NewReplacer("·", ".", "∕", "/")
)

// appendSymbols finds the names such as "·f" and "a∕b·T·m".
func appendSymbols(symbols []symbol, pkg string, text []byte) []symbol {
	isGap := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_·∕", r)
	}
	for line := range bytes.Lines(text) {
		if !bytes.ContainsRune(line, '·') {
			continue
		}
		for word := range bytes.FieldsFuncSeq(line, isGap) {
			sym := parseSymbol(toLinker.Replace(string(word)))
			if name, own := bytes.CutPrefix(word, []byte("·")); own {
				sym = symbol{pkg, toLinker.Replace(string(name))}
			}
			// "f.func1" is a part of f.
			if whole, _, _ := strings.Cut(sym.name, "."); whole != "" {
				symbols = append(symbols, sym, symbol{sym.pkg, whole})
			}
		}
	}
	return symbols
}
