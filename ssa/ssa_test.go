package ssa_test

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/irtext"
	"github.com/sparseflow/sparseflow/ssa"
)

func newFunc() (*ir.Func, ir.Builder) {
	pkg := ir.NewPackage(types.NewPackage("p", "p"), token.NewFileSet(), types.SizesFor("gc", "amd64"))
	sig := types.NewSignatureType(nil, nil, nil, nil, nil, false)
	f := pkg.NewFunc(ir.Declared, types.NewFunc(token.NoPos, pkg.Types, "f", sig), sig, nil)
	return f, ir.NewBuilder(f)
}

// randomFunc draws any control-flow graph, with reads and writes of a few variables.
func randomFunc(t *rapid.T) *ir.Func {
	f, b := newFunc()
	blocks, vars := rapid.IntRange(2, 12).Draw(t, "blocks"), rapid.IntRange(1, 3).Draw(t, "vars")
	for range blocks - 1 {
		b.NewBlock()
	}
	zero, cond := b.Zero(ir.IntType), b.Zero(ir.BoolType)
	for range vars {
		b.Declare(b.NewVar(ir.Var{Type: ir.IntType}), zero)
	}
	for block := range ir.BlockID(blocks) {
		b.SetEnd(block)
		for _, access := range rapid.SliceOfN(rapid.IntRange(0, 2*vars-1), 0, 3).Draw(t, "accesses") {
			if v := ir.VarID(access / 2); access%2 == 0 {
				b.Get(v, false)
			} else {
				b.Set(v, zero)
			}
		}
		target := rapid.IntRange(1, blocks-1)
		switch yes, no := ir.BlockID(target.Draw(t, "yes")), ir.BlockID(target.Draw(t, "no")); {
		case yes != no:
			b.If(cond, yes, no)
		case yes != block:
			b.Jump(yes)
		default:
			b.Emit(ir.OpReturn, ir.NoType)
		}
	}
	return f
}

// reaches reports whether a path leads from the entry to target around avoid.
func reaches(f *ir.Func, target, avoid ir.BlockID) bool {
	seen := []ir.BlockID{avoid}
	var visit func(ir.BlockID) bool
	visit = func(b ir.BlockID) bool {
		if slices.Contains(seen, b) {
			return false
		}
		seen = append(seen, b)
		return b == target || slices.ContainsFunc(f.Succs(b), visit)
	}
	return visit(ir.Entry)
}

func inFrontier(f *ir.Func, of, b ir.BlockID) bool {
	dominated := func(b ir.BlockID) bool { return !reaches(f, b, of) }
	return slices.ContainsFunc(f.Preds(b), dominated) && (b == of || !dominated(b))
}

func liveIn(f *ir.Func, v ir.VarID, b ir.BlockID, seen map[ir.BlockID]bool) bool {
	if seen[b] {
		return false
	}
	seen[b] = true
	for in := range f.Code(b) {
		if in.Var() == v && in.Op() != ir.OpPhi {
			return in.Op() == ir.OpGet
		}
	}
	return slices.ContainsFunc(f.Succs(b), func(s ir.BlockID) bool { return liveIn(f, v, s, seen) })
}

func TestPhisAreTheLivePartOfTheIteratedFrontier(t *testing.T) {
	var converter ssa.Converter
	seeded.Check(t, 1000, func(t *rapid.T) {
		f := randomFunc(t)
		require.NoError(t, converter.Convert(f))
		require.NoError(t, ssa.Verify(f))
		for v := range ir.VarID(len(f.Vars())) {
			var sources, frontier, got []ir.BlockID
			for in := range f.Instrs() {
				if in.Var() == v && in.Op() == ir.OpSet {
					sources = append(sources, in.Block())
				} else if in.Var() == v && in.Op() == ir.OpPhi {
					got = append(got, in.Block())
				}
			}
			for i := 0; i < len(sources); i++ {
				for b := range f.Blocks() {
					if !slices.Contains(frontier, b) && inFrontier(f, sources[i], b) {
						frontier, sources = append(frontier, b), append(sources, b)
					}
				}
			}
			want := slices.DeleteFunc(frontier, func(b ir.BlockID) bool { return !liveIn(f, v, b, map[ir.BlockID]bool{}) })
			require.ElementsMatch(t, want, got, "variable %d in\n%s", v, f)
		}
	})
}

// setsBefore walks back from just before the instruction at, or from the end of
// b, to the nearest writes of v.
func setsBefore(f *ir.Func, v ir.VarID, b ir.BlockID, at ir.Value, seen map[ir.BlockID]bool, found map[ir.Value]bool) {
	for ; at != ir.NoValue; at = f.Instr(at).Prev() {
		if in := f.Instr(at); in.Op() == ir.OpSet && in.Var() == v {
			found[at] = true
			return
		}
	}
	for _, pred := range f.Preds(b) {
		if !seen[pred] {
			seen[pred] = true
			setsBefore(f, v, pred, f.Last(pred), seen, found)
		}
	}
}

func TestReadsSeeExactlyTheirReachingDefinitions(t *testing.T) {
	seeded.Check(t, 1000, func(t *rapid.T) {
		f := randomFunc(t)
		require.NoError(t, ssa.Convert(f))
		for in := range f.Instrs() {
			if in.Op() != ir.OpGet {
				continue
			}
			want, got := map[ir.Value]bool{}, map[ir.Value]bool{}
			setsBefore(f, in.Var(), in.Block(), in.Value(), map[ir.BlockID]bool{}, want)
			defs := slices.Clone(in.Args())
			for i := 0; i < len(defs); i++ {
				if def := f.Instr(defs[i]); def.Op() != ir.OpPhi {
					got[defs[i]] = true
				} else if !slices.Contains(defs[:i], defs[i]) {
					defs = append(defs, def.Args()...)
				}
			}
			require.Equal(t, want, got, "%s in\n%s", in, f)
		}
	})
}

func TestAChainOfAMillionBlocks(t *testing.T) {
	f, b := newFunc()
	v := b.NewVar(ir.Var{Type: ir.IntType})
	def := b.Declare(v, b.Zero(ir.IntType))
	for range 1_000_000 {
		next := b.NewBlock()
		b.Jump(next)
		b.SetEnd(next)
	}
	read := b.Get(v, false)
	b.Emit(ir.OpReturn, ir.NoType)
	require.NoError(t, ssa.Convert(f))
	assert.Equal(t, []ir.Value{def}, f.Instr(read).Args())
}

// parse returns the first function of a text in SSA form. It takes ; for the end of a line.
func parse(t *testing.T, text string) *ir.Func {
	pkgs, err := irtext.Parse(token.NewFileSet(), "t.ir", []byte(strings.ReplaceAll(text, ";", "\n")))
	require.NoError(t, err)
	return pkgs[0].Funcs[0]
}

func TestOnlyUsedAssumptionsStay(t *testing.T) {
	for body, want := range map[string]int{
		"yes: x = add x, 1; no:":                     1,
		"yes: builtin println; no:":                  0,
		"yes: builtin println, x; no:":               1,
		"yes: x = 0; no: builtin println, x":         1,
		"yes: builtin println, x; no: addrof x":      0,
		"yes: builtin println; no: builtin print, x": 2,
	} {
		f := parse(t, "func f(x int); if x > 0, yes, no; "+body)
		got := 0
		for in := range f.Instrs() {
			if in.Op() == ir.OpAssume {
				got++
			}
		}
		assert.Equal(t, want, got, body)
	}
}

func TestReadingAVariableWithNoValueIsAnError(t *testing.T) {
	f, b := newFunc()
	b.Get(b.NewVar(ir.Var{Name: "x", Type: ir.IntType}), false)
	b.Emit(ir.OpReturn, ir.NoType)
	require.ErrorContains(t, ssa.Convert(f), "cannot analyse p.f: the variable \"x\" has no value here")
	assert.False(t, f.HasBody())
}

func TestVerifyRejectsAUseThatItsDefinitionDoesNotDominate(t *testing.T) {
	f := parse(t, "func f(c bool) int; x = 1; if c, yes, no; yes: x = 2; no: return x")
	b := ir.NewBuilder(f)
	for in := range f.Instrs() {
		if in.Op() == ir.OpGet && in.Arg(0).Op() == ir.OpPhi {
			b.SetArg(in.Value(), 0, slices.Max(in.Arg(0).Args()))
		}
	}
	require.ErrorContains(t, ssa.Verify(f), "does not dominate its use")
}
