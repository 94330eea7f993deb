package memory

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// samples makes the instructions that Transfer is shown for values that have
// none in the program: a constant for a zero value, a load for an unknown one.
type samples struct {
	builder ir.Builder
	made    map[Term]ir.Value
}

func newSamples(like *ir.Package) samples {
	pkg := ir.NewPackage(types.NewPackage("", ""), like.Fset, like.Sizes)
	pkg.Init = pkg.NewFunc(ir.Initializer, nil, types.NewSignatureType(nil, nil, nil, nil, nil, false), nil)
	return samples{ir.NewBuilder(pkg.Init), map[Term]ir.Value{}}
}

func (s *samples) equation(t Term) Equation {
	e := Equation{Form: Transfer, At: Everywhere, Instr: s.builder.Func().Instr(s.value(t))}
	if t.kind == termUnknown {
		e.add(Term{kind: termAddress, layout: t.layout}, Everywhere)
	}
	return e
}

func (s *samples) value(t Term) ir.Value {
	v, made := s.made[t]
	if made {
		return v
	}
	pkg := s.builder.Func().Pkg
	switch typ := pkg.TypeID(t.layout.Type); t.kind {
	case termZero:
		v = s.builder.Zero(typ)
	case termAddress:
		v = s.builder.EmitIndexed(ir.OpFreeVar, pkg.PointerTo(typ), 0)
	default:
		v = s.builder.Emit(ir.OpLoad, typ, s.value(Term{kind: termAddress, layout: t.layout}))
	}
	s.made[t] = v
	return v
}
