package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"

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

// panicsIfNil leaves out errors, slices and channels.
func panicsIfNil(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Signature, *types.Interface:
		return !ir.IsError(t)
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
	if !isTest || !ir.IsError(x.Type()) {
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

var position = regexp.MustCompile(`([^\s"]+\.go):(\d+):\d+`)

// nilawayFindings keeps those with one cause apart, so that an old one does not hide a new one.
func nilawayFindings(dir string, m module) (found []finding) {
	peer := analysers["nilaway"]
	var packages map[string]map[string][]struct{ Posn, Message string }
	check(json.Unmarshal(must(output(dir, nil, must(peer.build(nil)), append(peer.flags(m), "-group-error-messages=false", "./...")...)), &packages))
	for _, analyzers := range packages {
		for _, d := range analyzers["nilaway"] {
			var places []place
			for _, match := range position.FindAllStringSubmatch(d.Posn+" "+d.Message, -1) {
				places = append(places, place{match[1], must(strconv.Atoi(match[2]))})
			}
			if len(places) > 0 {
				found = append(found, finding{places[0], nilRule, places[1:]})
			}
		}
	}
	return found
}
