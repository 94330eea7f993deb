package check_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
)

// A function's body says what it does, and its name says nothing. So the findings
// stay the same under names that mean nothing, and under names that mislead.
func TestNamesDoNotMatter(t *testing.T) {
	seeded.Long(t)
	dirs := []string{"testdata", "../testdata/cases/taint", "../analyses/taint/testdata/harder", "../analyses/taint/testdata/services", "../analyses/taint/testdata/probes"}
	if testing.Short() {
		dirs = dirs[:1]
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			dir, err := filepath.Abs(dir)
			require.NoError(t, err)
			want, uses := findingsIn(t, dir), functionNames(t, dir)
			require.NotEmpty(t, want)
			require.NotEmpty(t, uses)
			for _, prefixes := range [][]string{{"Q"}, {"New", "Wrap", "Error", "Fatal", "Skip", "Assert"}} {
				assert.Equal(t, want, findingsIn(t, renamed(t, dir, uses, prefixes)), prefixes)
			}
		})
	}
}

// findingsIn returns the file, the line and the rule of each finding.
func findingsIn(t *testing.T, dir string) (found []string) {
	t.Helper()
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{Dir: dir}, "./...")
	require.NoError(t, err)
	result, err := check.Run(t.Context(), prog, check.Options{})
	require.NoError(t, err)
	for _, f := range result.Findings {
		found = append(found, fmt.Sprintf("%s:%d %s", filepath.ToSlash(strings.TrimPrefix(f.Position.Filename, dir)), f.Position.Line, f.Rule))
	}
	return found
}

// functionNames returns, by file and offset, the names of the functions and
// methods that a module declares and is free to choose.
func functionNames(t *testing.T, dir string) map[string]map[int]string {
	pkgs, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadSyntax | packages.NeedDeps}, "./...")
	require.NoError(t, err)
	own := map[*types.Package]bool{}
	for _, pkg := range pkgs {
		own[pkg.Types] = true
	}
	fixed := libraryMethods(pkgs, own)
	uses := map[string]map[int]string{}
	for _, pkg := range pkgs {
		for _, file := range pkg.Syntax {
			for n := range ast.Preorder(file) {
				id, _ := n.(*ast.Ident)
				fn, isFunc := pkg.TypesInfo.ObjectOf(id).(*types.Func)
				if !isFunc || !own[fn.Pkg()] || id.Name == "main" || id.Name == "init" || fn.Signature().Recv() != nil && fixed[id.Name] {
					continue
				}
				at := pkg.Fset.PositionFor(id.Pos(), false)
				if uses[at.Filename] == nil {
					uses[at.Filename] = map[int]string{}
				}
				uses[at.Filename][at.Offset] = id.Name
			}
		}
	}
	return uses
}

// libraryMethods returns the names of the methods that the imports declare, in
// their interfaces or on types that can be embedded.
func libraryMethods(pkgs []*packages.Package, own map[*types.Package]bool) map[string]bool {
	names := map[string]bool{"Error": true, "Unwrap": true}
	for pkg := range packages.Postorder(pkgs) {
		for _, object := range pkg.TypesInfo.Defs {
			if fn, ok := object.(*types.Func); ok && !own[pkg.Types] && fn.Exported() && fn.Signature().Recv() != nil {
				names[fn.Name()] = true
			}
		}
	}
	return names
}

// renamed copies a module, and gives equal names the same new one.
func renamed(t *testing.T, dir string, uses map[string]map[int]string, prefixes []string) string {
	root, numbers := t.TempDir(), map[string]int{}
	require.NoError(t, os.CopyFS(root, os.DirFS(dir)))
	for _, file := range slices.Sorted(maps.Keys(uses)) {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, at := range slices.Backward(slices.Sorted(maps.Keys(uses[file]))) {
			old := uses[file][at]
			if numbers[old] == 0 {
				numbers[old] = len(numbers) + 1
			}
			name := fmt.Sprintf("%sF%d", prefixes[numbers[old]%len(prefixes)], numbers[old])
			if !ast.IsExported(old) {
				name = strings.ToLower(name)
			}
			text = slices.Replace(text, at, at+len(old), []byte(name)...)
		}
		require.NoError(t, os.WriteFile(filepath.Join(root, strings.TrimPrefix(file, dir)), text, 0o600))
	}
	return root
}
