// Package standin has short bodies for functions of the standard library that are
// generic or take a function. They move the same values as the real ones, so that fields, pointers
// and functions are followed through them. They are analysed, never run.
package standin

import (
	_ "embed"
	"go/types"
	"strings"
	"sync"

	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/ir"
)

// The function slices_Clone in this file stands for slices.Clone.
//
//go:embed bodies.go.txt
var text string

var bodies = sync.OnceValue(func() map[string]*ir.Func {
	pkg, err := source.Build(text)
	if err != nil {
		panic(err)
	}
	byName := map[string]*ir.Func{}
	for _, fn := range pkg.Funcs {
		if fn.Role == ir.Declared {
			byName[strings.Replace(fn.Object.Name(), "_", ".", 1)] = fn
		}
	}
	return byName
})

// For returns the body that stands in for fn, or nil.
func For(fn *types.Func) *ir.Func {
	if fn.Signature().TypeParams() == nil && (fn.Pkg() == nil || fn.Pkg().Path() != "strings") {
		return nil
	}
	return bodies()[ir.ObjectName(fn)]
}
