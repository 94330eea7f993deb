package analyzers

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/frontend/load"
	"github.com/sparseflow/sparseflow/internal/frontend/provenance"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lower"
	"github.com/sparseflow/sparseflow/ssa"
)

// A lazy result costs nothing in the packages where no analyzer asks for it.
// It also keeps its error, which drivers do not show for a prerequisite.
type lazy[T any] func() (T, error)

func prerequisite[T any](name, doc string, compute func(*analysis.Pass) (T, error), requires ...*analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: name, Doc: doc, Requires: requires, ResultType: reflect.TypeFor[lazy[T]](),
		Run: func(pass *analysis.Pass) (any, error) {
			return lazy[T](sync.OnceValues(func() (T, error) { return compute(pass) })), nil
		},
	}
}

var lowered = prerequisite("sparseflowssa", "lower a package to SSA form", build)

// programOf returns the program of the one package, which all the analyzers share.
func programOf(pass *analysis.Pass) (*sparseflow.Program, error) {
	return pass.ResultOf[lowered].(lazy[*sparseflow.Program])()
}

func build(pass *analysis.Pass) (*sparseflow.Program, error) {
	pkg := ir.NewPackage(pass.Pkg, pass.Fset, pass.TypesSizes)
	pkg.Source = ir.Source{ID: pass.Pkg.Path(), Dir: dirOf(pass), Target: true, Foreign: len(pass.OtherFiles) > 0}
	pkg.Source.Standard = provenance.IsStandard(pkg.Source.Dir, pkg.Source.ID)
	pkg.Source.UnseenTests = true // a driver does not say whether it has left any out
	pkg.Source.Linked = load.LinkedNames(pkg.Source.ID, pass.Files)
	for _, syntax := range pass.Files {
		file := ir.SourceFile{Name: pkg.Position(syntax.Package).Filename, Generated: ast.IsGenerated(syntax)}
		if file.Cgo = file.Name != pass.Fset.File(syntax.Package).Name(); file.Cgo {
			original, err := parser.ParseFile(token.NewFileSet(), file.Name, nil, parser.PackageClauseOnly|parser.ParseComments)
			file.Generated, pkg.Source.Foreign = err != nil || ast.IsGenerated(original), true
		}
		pkg.Source.Files = append(pkg.Source.Files, file)
	}
	inMainModule := pass.Module != nil && pass.Module.Path != "" && pass.Module.Version == ""
	info, err := load.Checked{Types: pass.Pkg, Files: pass.Files, Info: pass.TypesInfo, Standard: pkg.Source.Standard, InMainModule: inMainModule}.InfoToLower()
	if err != nil {
		return &sparseflow.Program{Packages: []*ir.Package{pkg}}, errors.Join(err, lower.Package(pkg, nil, pass.TypesInfo, nil))
	}
	var converter ssa.Converter
	return &sparseflow.Program{Packages: []*ir.Package{pkg}}, lower.Package(pkg, pass.Files, info, func(fn *ir.Func) {
		if err := converter.Convert(fn); err != nil {
			panic(err) // lowering reports it, and takes the body away
		}
	})
}

// dirOf returns the directory of the package's own files, as against cgo's.
func dirOf(pass *analysis.Pass) string {
	positions := ir.Package{Fset: pass.Fset}
	for _, file := range pass.Files {
		if name := positions.Position(file.Package).Filename; filepath.Ext(name) == ".go" && filepath.Base(name)[0] != '_' {
			return filepath.Dir(name)
		}
	}
	return ""
}
