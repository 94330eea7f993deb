package check

// This file tells the panics that are bugs from those that are wanted, or that
// belong to another build.

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// isProvoked reports whether a panic is wanted: in a test that can catch it, or
// set up on the line before, in a loop that does nothing else or in a function
// that recovers.
func isProvoked(in, culprit ir.Instr) bool {
	fn, at := in.Func(), in.Position()
	if strings.HasSuffix(at.Filename, "_test.go") {
		return fn.Role == ir.Literal || contains(fn, func(in ir.Instr) bool { return in.Op() == ir.OpCatch })
	}
	def := definition(culprit)
	if def.Op() != ir.OpSet || def.Position().Line != at.Line-1 {
		return false
	}
	return slices.Equal(fn.Succs(in.Block()), []ir.BlockID{in.Block()}) || contains(fn, func(in ir.Instr) bool {
		return in.Op() == ir.OpClosure && contains(in.Closure(), func(in ir.Instr) bool {
			return in.Op() == ir.OpBuiltin && in.Builtin() == ir.BuiltinRecover
		})
	})
}

func contains(fn *ir.Func, wanted func(ir.Instr) bool) bool {
	for in := range fn.Instrs() {
		if wanted(in) {
			return true
		}
	}
	return false
}

// isSetElsewhere reports whether a value is read from a package variable that a
// file outside this build names, as with a hook that one platform fills in.
func isSetElsewhere(culprit ir.Instr) bool {
	read := origin(culprit)
	if read.Op() != ir.OpLoad || read.Arg(0).Op() != ir.OpGlobal {
		return false
	}
	src, name := read.Func().Pkg.Source, regexp.MustCompile(`\b`+read.Arg(0).Object().Name()+`\b`)
	entries, _ := os.ReadDir(src.Dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		path := filepath.Join(src.Dir, entry.Name())
		if filepath.Ext(path) != ".go" || slices.ContainsFunc(src.Files, func(f ir.SourceFile) bool { return f.Name == path }) {
			return false
		}
		text, _ := os.ReadFile(path)
		return name.Match(text)
	})
}
