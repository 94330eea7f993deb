package main

import (
	"go/constant"
	"go/token"
	"log"
	"runtime"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
	dfa "honnef.co/go/tools/analysis/dfa/sparse"
	"honnef.co/go/tools/go/ir"
	"honnef.co/go/tools/go/ir/irutil"
)

func loadSyntax(patterns ...string) []*packages.Package {
	pkgs := must(packages.Load(&packages.Config{Mode: packages.LoadAllSyntax}, patterns...))
	if packages.PrintErrors(pkgs) > 0 {
		log.Panic("the peer could not load ", patterns)
	}
	return pkgs
}

func buildPeerSSA(pkgs []*packages.Package) *ssa.Program {
	program, _ := ssautil.Packages(pkgs, 0)
	program.Build()
	return program
}

// buildPeerIR returns staticcheck's form of the functions that have bodies.
func buildPeerIR(pkgs []*packages.Package) []*ir.Function {
	program, built := irutil.Packages(pkgs, 0)
	program.Build()
	var funcs []*ir.Function
	for _, pkg := range built {
		funcs = append(funcs, pkg.Functions...)
	}
	for i := 0; i < len(funcs); i++ {
		funcs = append(funcs, funcs[i].AnonFuncs...)
	}
	return funcs
}

// peerPipeline is constant propagation made of the best parts on offer. It
// solves on every core, and is spared printing anything.
func peerPipeline(patterns []string) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, fn := range buildPeerIR(loadSyntax(patterns...)) {
		group.Go(func() error {
			peerSolve(fn)
			return nil
		})
	}
	check(group.Wait())
}

// peerFact belongs to a minimal lattice: int64 constants under +, - and *.
type peerFact struct {
	height uint8 // 0 for bottom, 1 for a constant, 2 for top
	value  int64
}

var peerTop = peerFact{height: 2}

type peerLattice struct{}

func (peerLattice) Ident() peerFact           { return peerFact{} }
func (peerLattice) Equals(a, b peerFact) bool { return a == b }

func (peerLattice) Merge(a, b peerFact) peerFact {
	switch {
	case a.height == 0:
		return b
	case b.height == 0 || a == b:
		return a
	}
	return peerTop
}

type peerInstance = dfa.Instance[peerLattice, peerFact]

func peerSolve(fn *ir.Function) {
	instance := &peerInstance{Transfer: peerTransfer, Mapping: map[ir.Value]dfa.Mapping[peerFact]{}}
	for _, param := range fn.Params {
		instance.Set(param, peerTop)
	}
	instance.Forward(fn)
}

func peerTransfer(instance *peerInstance, in ir.Instruction) []dfa.Mapping[peerFact] {
	value, ok := in.(ir.Value)
	if !ok || value.Referrers() == nil {
		return nil
	}
	operand := func(v ir.Value) peerFact {
		if c, ok := v.(*ir.Const); ok {
			return peerConstant(c)
		}
		return instance.Value(v)
	}
	fact := peerTop
	if op, ok := in.(*ir.BinOp); ok {
		switch x, y := operand(op.X), operand(op.Y); {
		case x.height == 0 || y.height == 0:
			return nil
		case x == peerTop || y == peerTop:
		case op.Op == token.ADD:
			fact = peerFact{1, x.value + y.value}
		case op.Op == token.SUB:
			fact = peerFact{1, x.value - y.value}
		case op.Op == token.MUL:
			fact = peerFact{1, x.value * y.value}
		}
	}
	return []dfa.Mapping[peerFact]{{Value: value, State: fact}}
}

func peerConstant(c *ir.Const) peerFact {
	if c.Value != nil && c.Value.Kind() == constant.Int {
		if n, exact := constant.Int64Val(c.Value); exact {
			return peerFact{1, n}
		}
	}
	return peerTop
}
