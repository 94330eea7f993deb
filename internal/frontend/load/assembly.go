package load

import (
	"bytes"
	"go/ast"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/scanner"
	"unicode"

	"github.com/sparseflow/sparseflow/ir"
)

// readAssembly adds to n.linked what a package's assembly can use or must
// define, and reports whether it could read all of it. The assembler's macros
// paste no tokens, so each symbol stands whole in some file.
func (n *node) readAssembly(overlay ir.Overlay, syntax []*ast.File) (whole bool) {
	if len(n.SFiles) == 0 {
		return true
	}
	whole = true
	files := slices.Clone(n.SFiles)
	for i := 0; i < len(files); i++ {
		path := files[i]
		if !filepath.IsAbs(path) {
			path = n.Dir + string(filepath.Separator) + path // Join would take ".." back over a symbolic link
		}
		text, err := readFile(overlay, path)
		if i >= len(n.SFiles) && overlay.Actual(path) != path {
			whole = false // the assembler may read either version of a header
		}
		if err != nil {
			whole = whole && toolchainHeader.MatchString(files[i]) // -asmflags can say where others are
			continue
		}
		n.linked = appendSymbols(n.linked, n.path(), text)
		for _, header := range includes(text) {
			if header == "" {
				whole = false
			} else if !slices.Contains(files, header) {
				files = append(files, header)
			}
		}
	}
	for _, file := range syntax {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body == nil && fn.Recv == nil {
				n.linked = append(n.linked, symbol{n.path(), fn.Name.Name})
			}
		}
	}
	return whole
}

var (
	toolchainHeader = regexp.MustCompile(`^(go_asm|textflag|funcdata|asm_\w+)\.h$`)
	toLinker        = strings.NewReplacer("·", ".", "∕", "/")
)

// includes returns the files that text includes, and "" for each that a macro
// names. It reads tokens as the assembler does, but only as far as it must.
func includes(text []byte) (headers []string) {
	const directive = "include" // a macro may supply the "#"
	var s scanner.Scanner
	s.Init(bytes.NewReader(text))
	s.Mode &^= scanner.ScanRawStrings
	s.Error = func(*scanner.Scanner, string) {}
	for last := bytes.LastIndex(text, []byte(directive)); s.Scan() != scanner.EOF && s.Offset <= last; {
		if s.TokenText() == directive {
			s.Scan()
			header, _ := strconv.Unquote(s.TokenText())
			headers = append(headers, header)
		}
	}
	return headers
}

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
