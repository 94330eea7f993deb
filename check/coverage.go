package check

// That a run found nothing somewhere proves little if it saw only part of the
// code. Say web calls store, and a comment in store silences a flow from web:
//
//	sparseflow check ./store
//
// finds no flow, yet the comment is needed. This file tells where a run saw
// enough to call a comment unused, or an entry of a baseline fixed.

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// coverage holds sets of packages, by import path.
type coverage struct {
	// partial has those that the run left out, or that may exchange data with one.
	partial map[string]bool
	// variable has those whose findings may differ in another build.
	variable map[string]bool
}

// links is the graph of imports, over all builds.
type links struct{ imports, importers map[string][]string }

func (l links) add(importer, imported string) {
	l.imports[importer] = append(l.imports[importer], imported)
	l.importers[imported] = append(l.importers[imported], importer)
}

// coverageOf looks through the modules of the targets for code that is not among them.
func coverageOf(pkgs []*ir.Package, mods *modules) coverage {
	graph := links{map[string][]string{}, map[string][]string{}}
	seen, named := map[string]bool{}, map[string]bool{} // files; directories that were named as packages
	var leftOut, otherBuilds []string
	for _, pkg := range pkgs {
		if !pkg.Source.Target {
			continue
		}
		name := mods.packageIn(pkg.Source.Dir)
		named[pkg.Source.Dir] = named[pkg.Source.Dir] || pkg.Types.Path() != "command-line-arguments"
		for _, file := range pkg.Source.Files {
			seen[file.Name] = true
		}
		for _, imported := range pkg.Types.Imports() {
			graph.add(name, imported.Path())
		}
		if slices.ContainsFunc(pkg.Funcs, func(fn *ir.Func) bool { return !fn.HasBody() }) {
			otherBuilds = append(otherBuilds, name)
		}
	}
	for _, root := range slices.Collect(maps.Keys(mods.paths)) {
		for _, file := range goFiles(root) {
			if seen[file] {
				continue
			}
			header, _ := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly|parser.ParseComments)
			if header == nil || isNeverBuilt(header) {
				continue
			}
			dir := filepath.Dir(file)
			name := mods.packageIn(dir)
			for _, spec := range header.Imports {
				graph.add(name, strings.Trim(spec.Path.Value, "\"`"))
			}
			if built, _ := build.Default.MatchFile(dir, filepath.Base(file)); built && !named[dir] {
				leftOut = append(leftOut, name)
			} else {
				otherBuilds = append(otherBuilds, name)
			}
		}
	}

	// An importer may join any two of the packages below it.
	above := slices.Collect(maps.Keys(reachable(graph.importers, leftOut)))
	c := coverage{reachable(graph.imports, above), reachable(graph.imports, otherBuilds)}
	for _, name := range otherBuilds {
		for _, importer := range graph.importers[name] {
			c.variable[importer] = true
		}
	}
	return c
}

func reachable(edges map[string][]string, from []string) map[string]bool {
	reached := map[string]bool{}
	for work := slices.Clone(from); len(work) > 0; work = work[1:] {
		if !reached[work[0]] {
			reached[work[0]], work = true, append(work, edges[work[0]]...)
		}
	}
	return reached
}

// goFiles returns the files that "./..." would consider in any build, without tests.
func goFiles(root string) (files []string) {
	isModule := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "go.mod"))
		return err == nil
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil // the go command finds no package in what it cannot read
		}
		name, base := filepath.Join(root, name), entry.Name()
		hidden := base[0] == '.' || base[0] == '_'
		switch {
		case entry.IsDir() && (hidden || base == "testdata" || base == "vendor" || isModule(name) || !isModule(root)):
			return fs.SkipDir
		case !entry.IsDir() && !hidden && strings.HasSuffix(base, ".go") && !strings.HasSuffix(base, "_test.go"):
			files = append(files, name)
		}
		return nil
	})
	return files
}

func isNeverBuilt(header *ast.File) bool {
	return slices.ContainsFunc(header.Comments, func(group *ast.CommentGroup) bool {
		return strings.TrimSpace(group.List[0].Text) == "//go:build ignore"
	})
}
