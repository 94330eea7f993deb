package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

var withNilaway = flag.Bool("nilaway", false, "removal: run NilAway too, on the nil tests and the error tests")

const nilRule = "value/nil"

// testedForNil returns the operand of "x == nil" or "x != nil".
func testedForNil(in ir.Instr) (ir.Instr, bool) {
	if !in.Op().IsComparison() || in.Arg(1).Op() != ir.OpConst || !in.Arg(1).Const().IsNil() {
		return ir.Instr{}, false
	}
	return in.Arg(0), true
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// panicsIfNil leaves out errors, slices and channels.
func panicsIfNil(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Signature, *types.Interface:
		return !isError(t)
	}
	return false
}

func isNilTest(in ir.Instr) bool {
	x, isTest := testedForNil(in)
	return isTest && panicsIfNil(x.Type())
}

// isErrorTest picks the first test of an error that came with a result which may be nil.
func isErrorTest(in ir.Instr) bool {
	x, isTest := testedForNil(in)
	if !isTest || !isError(x.Type()) {
		return false
	}
	for x.Op() == ir.OpGet || x.Op() == ir.OpSet {
		x = x.Arg(0)
	}
	if x.Op() != ir.OpExtract {
		return false
	}
	results, isCall := x.Arg(0).Type().(*types.Tuple)
	return isCall && slices.ContainsFunc(slices.Collect(results.Variables()), func(v *types.Var) bool { return panicsIfNil(v.Type()) })
}

// assume returns a way to take out a test: it leaves a constant that says whether
// the value is nil, and that still mentions it.
func assume(isNil bool) func([]ast.Node, func(ast.Node) string) (ast.Node, string) {
	return func(path []ast.Node, textOf func(ast.Node) string) (ast.Node, string) {
		test, isBinary := path[0].(*ast.BinaryExpr)
		if !isBinary {
			return nil, ""
		}
		length := 0
		if (test.Op == token.EQL) == isNil {
			length = 1
		}
		return test, fmt.Sprintf("(len([1]any{%s}) == %d)", textOf(test.X), length)
	}
}

// nilawayReports says whether NilAway has a finding that is new. It reads no
// overlay, so the edit is made in our copy of the program, and then undone.
func (r removal) nilawayReports(edited string, untouched map[string]map[string]bool) bool {
	key := fmt.Sprint(r.targets)
	if untouched[key] == nil {
		untouched[key] = r.nilawayFindings()
	}
	original := must(os.ReadFile(r.at.Filename))
	check(os.WriteFile(r.at.Filename, []byte(edited), 0o600))
	after := r.nilawayFindings()
	check(os.WriteFile(r.at.Filename, original, 0o600))
	for line := range after {
		if !untouched[key][line] {
			return true
		}
	}
	return false
}

// nilawayFindings returns the file and line of each. Findings with one cause are
// kept apart, so that an old one does not hide a new one.
func (r removal) nilawayFindings() map[string]bool {
	peer := analysers["nilaway"]
	path := strings.TrimSpace(string(must(output(r.dir, nil, "go", "list", "-m"))))
	args := slices.Concat(peer.flags(module{path: path}), []string{"-group-error-messages=false"}, r.targets)
	var packages map[string]map[string][]struct{ Posn string }
	check(json.Unmarshal(must(output(r.dir, nil, must(peer.build(nil)), args...)), &packages))
	lines := map[string]bool{}
	for _, analyzers := range packages {
		for _, d := range analyzers["nilaway"] {
			lines[d.Posn[:strings.LastIndex(d.Posn, ":")]] = true
		}
	}
	return lines
}
