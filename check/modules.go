package check

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/frontend/provenance"
	"github.com/sparseflow/sparseflow/ir"
)

// modules names files as "go build -trimpath" does, by the import path of their
// directory, so that a name is the same in every checkout.
type modules struct {
	paths map[string]string // of the modules of the targets, by root; "" where import paths have no prefix
}

func modulesOf(pkgs []*ir.Package) *modules {
	m := &modules{map[string]string{}}
	for _, pkg := range pkgs {
		if !pkg.Source.Target || pkg.Source.Dir == "" {
			continue
		}
		root := provenance.Root(pkg.Source.Dir)
		if _, known := m.paths[root]; !known {
			text, _ := os.ReadFile(filepath.Join(root, "go.mod"))
			if m.paths[root] = modfile.ModulePath(text); m.paths[root] == "std" {
				m.paths[root] = ""
			}
		}
	}
	return m
}

// ownDependencies warns that a clean run says nothing of the packages of the targets'
// modules that were loaded only as dependencies. For a command, those are most of its code.
func ownDependencies(prog *sparseflow.Program) []Note {
	if !prog.Config.Deps {
		return nil
	}
	mods, unchecked := modulesOf(prog.Packages), map[string]bool{}
	for _, pkg := range prog.Packages {
		if src := pkg.Source; !src.Standard && mods.packageIn(src.Dir) == pkg.Types.Path() {
			left, seen := unchecked[src.Dir]
			unchecked[src.Dir] = !src.Target && (left || !seen) // another build of it may be a target
		}
	}
	maps.DeleteFunc(unchecked, func(_ string, left bool) bool { return !left })
	if len(unchecked) == 0 {
		return nil
	}
	return []Note{{Message: fmt.Sprintf("findings are only in the targets, which leave out %d of their module's packages that they use; name those too, as ./... does", len(unchecked))}}
}

// packageIn returns the import path of a directory, or "." if it is in none of the modules.
func (m *modules) packageIn(dir string) string {
	root := provenance.Root(dir)
	prefix, known := m.paths[root]
	if !known {
		return "."
	}
	return path.Join(prefix, "./"+filepath.ToSlash(strings.TrimPrefix(dir, root)))
}

func (m *modules) nameOf(file string) string {
	return path.Join(m.packageIn(filepath.Dir(file)), filepath.Base(file))
}

// locate undoes nameOf, for a file that need not exist any more.
func (m *modules) locate(name string) (file string, ok bool) {
	longest := -1
	for root, prefix := range m.paths {
		if rest, within := strings.CutPrefix(name, prefix+"/"); (within || prefix == "") && len(prefix) > longest {
			file, longest = filepath.Join(root, filepath.FromSlash(rest)), len(prefix)
		}
	}
	return file, file != ""
}
