package interp

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// typeArgs binds the type parameters of a running function and of its receiver.
type typeArgs map[*types.TypeParam]types.Type

func (args typeArgs) typeOf(in ir.Instr) types.Type { return args.resolve(in.Type()) }

func (m *machine) kindOf(fr *frame, in ir.Instr) ir.Kind {
	if in.Kind() != ir.KindGeneric {
		return in.Kind()
	}
	return ir.KindOf(fr.typeOf(in), m.sizes)
}

// resolve replaces the type parameters in t.
func (args typeArgs) resolve(t types.Type) types.Type {
	if len(args) == 0 {
		return t
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return t
	case *types.TypeParam:
		return args[t]
	case *types.Pointer:
		return types.NewPointer(args.resolve(t.Elem()))
	case *types.Slice:
		return types.NewSlice(args.resolve(t.Elem()))
	case *types.Array:
		return types.NewArray(args.resolve(t.Elem()), t.Len())
	case *types.Map:
		return types.NewMap(args.resolve(t.Key()), args.resolve(t.Elem()))
	case *types.Chan:
		return types.NewChan(t.Dir(), args.resolve(t.Elem()))
	case *types.Interface:
		if t.Empty() {
			return t
		}
	case *types.Named:
		if t.TypeArgs().Len() > 0 {
			instance, _ := types.Instantiate(nil, t.Origin(), args.resolveAll(t.TypeArgs()), false)
			return instance
		}
		if name := t.Obj(); name.Pkg() == nil || name.Parent() == name.Pkg().Scope() {
			return t
		}
	}
	panic(unsupported("the type " + t.String() + " in a generic function"))
}

func (args typeArgs) resolveAll(list *types.TypeList) (resolved []types.Type) {
	for t := range list.Types() {
		resolved = append(resolved, args.resolve(t))
	}
	return resolved
}

func (args typeArgs) bind(params *types.TypeParamList, to []types.Type) {
	for i, t := range to {
		args[params.At(i)] = t
	}
}

// receiverArgs returns the type arguments in the receiver of a method.
func receiverArgs(method *types.Func) *types.TypeList {
	t := types.Unalias(method.Signature().Recv().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	named, _ := t.(*types.Named)
	return named.TypeArgs()
}

// box puts x, the first operand of in, in an interface unless it is one.
func (fr *frame) box(in ir.Instr, x Value) Value {
	if x.Kind == ir.KindInterface {
		return x
	}
	return reference(ir.KindInterface, &boxed{fr.typeOf(in.Arg(0)), x})
}
