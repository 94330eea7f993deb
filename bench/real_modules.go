package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A module is a program that others wrote. It is analysed, and never run.
type module struct{ path, version string }

var modules = map[string]module{
	"miniflux":  {"miniflux.app/v2", "v2.3.5"},
	"etcd":      {"go.etcd.io/etcd/server/v3", "v3.7.4"},
	"caddy":     {"github.com/caddyserver/caddy/v2", "v2.11.9"},
	"tailscale": {"tailscale.com", "v1.102.5"},
}

// checkOut returns a writable copy of the module.
func (m module) checkOut(s *workspace) string {
	var download struct{ Dir, Error string }
	out, err := output(s.dir, nil, "go", "mod", "download", "-json", m.path+"@"+m.version)
	if json.Unmarshal(out, &download) != nil || err != nil {
		log.Fatal(err, download.Error)
	}
	dir := must(os.MkdirTemp(s.dir, "module"))
	check(os.CopyFS(dir, os.DirFS(download.Dir)))
	dropSiblings(dir)
	return dir
}

// dropSiblings removes the replacements that lead to other modules of the same
// repository, which a download does not have. Their released versions stand in.
func dropSiblings(dir string) {
	var file struct {
		Replace []struct{ Old, New struct{ Path string } }
	}
	check(json.Unmarshal(must(output(dir, nil, "go", "mod", "edit", "-json")), &file))
	for _, r := range file.Replace {
		if strings.HasPrefix(r.New.Path, "../") {
			must(output(dir, nil, "go", "mod", "edit", "-dropreplace="+r.Old.Path))
		}
	}
}

// compile downloads the dependencies, completes go.sum and fills the build cache,
// so that no tool pays for these.
func compile(dir string) {
	must(output(dir, nil, "go", "list", "-mod=mod", "-buildvcs=false", "-export", "-deps", "./..."))
}

type listedPackage struct {
	ImportPath, Dir  string
	GoFiles, Imports []string
}

// editCommonPackage adds a statement to the first exported function of the
// package that most others of the module import, and says where.
func editCommonPackage(dir string) string {
	var pkgs []listedPackage
	importers := map[string]int{}
	list := must(output(dir, nil, "go", "list", "-json=ImportPath,Dir,GoFiles,Imports", "./..."))
	for records := json.NewDecoder(bytes.NewReader(list)); records.More(); {
		var pkg listedPackage
		check(records.Decode(&pkg))
		pkgs = append(pkgs, pkg)
		for _, path := range pkg.Imports {
			importers[path]++
		}
	}
	slices.SortStableFunc(pkgs, func(a, b listedPackage) int { return importers[b.ImportPath] - importers[a.ImportPath] })
	for _, pkg := range pkgs {
		for _, name := range pkg.GoFiles {
			if function, edited := editFile(filepath.Join(pkg.Dir, name)); edited {
				return fmt.Sprintf("`%s` of `%s`, which %d of its %d packages import", function, pkg.ImportPath, importers[pkg.ImportPath], len(pkgs))
			}
		}
	}
	panic("the module has no exported function")
}

func editFile(name string) (function string, edited bool) {
	text, fset := must(os.ReadFile(name)), token.NewFileSet()
	for _, decl := range must(parser.ParseFile(fset, name, text, parser.SkipObjectResolution)).Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Name.IsExported() && fn.Body != nil {
			inside := fset.Position(fn.Body.Lbrace).Offset + 1
			check(os.WriteFile(name, slices.Insert(text, inside, []byte("\n\tprintln(\"edited\");")...), 0o600))
			return fn.Name.Name, true
		}
	}
	return "", false
}
