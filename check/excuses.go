package check

// This file tells the panics that are bugs from those that are wanted, that
// belong to another build, or that control never gets to.

import (
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/ir"
)

// excuses holds what it takes to judge the panics of one function.
type excuses struct {
	survivors        []bool
	defers, recovers bool
}

func excusesIn(r flow.Result[proof], ex *exits) *excuses {
	isRecover := func(in ir.Instr) bool { return in.Op() == ir.OpBuiltin && in.Builtin() == ir.BuiltinRecover }
	return &excuses{
		survivors: ex.survivors(r.Func, func(b ir.BlockID) bool { return r.Executable[b] }),
		defers:    contains(r.Func, func(in ir.Instr) bool { return in.Op() == ir.OpCatch }),
		recovers:  contains(r.Func, func(in ir.Instr) bool { return in.Op() == ir.OpClosure && contains(in.Closure(), isRecover) }),
	}
}

func (e *excuses) cover(in, culprit ir.Instr) bool {
	return e.coverEvidence(in, culprit) || comesWithError(culprit)
}

// coverEvidence is cover for a value that is known to get to in.
func (e *excuses) coverEvidence(in, culprit ir.Instr) bool {
	return !e.survivors[in.Value()] || e.isProvoked(in, culprit) || isSetElsewhere(culprit)
}

// isProvoked reports whether a panic is wanted: in a test that can catch it, or
// set up on the line before, in a loop that does nothing else or in a function
// that recovers.
func (e *excuses) isProvoked(in, culprit ir.Instr) bool {
	fn, at := in.Func(), in.Position()
	if strings.HasSuffix(at.Filename, "_test.go") {
		return fn.Role == ir.Literal || e.defers
	}
	def := culprit.Definition()
	return def.Op() == ir.OpSet && def.Position().Line == at.Line-1 &&
		(e.recovers || slices.Equal(fn.Succs(in.Block()), []ir.BlockID{in.Block()}))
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
	read := culprit.Origin()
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
		text, _ := src.Overlay.ReadFile(path)
		return name.Match(text)
	})
}

// comesWithError reports whether a value was returned along with an error. A stub
// returns zero and an error, and the solver may not know that this is not nil.
func comesWithError(culprit ir.Instr) bool {
	result := culprit.Origin()
	if result.Op() != ir.OpExtract {
		return false
	}
	results, ok := result.Arg(0).Type().(*types.Tuple)
	return ok && ir.IsError(results.At(results.Len()-1).Type())
}
