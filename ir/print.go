package ir

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"
)

func (b BlockID) String() string { return "b" + strconv.Itoa(int(b)) }

// Name returns how listings refer to the value: "x.7" if it defines the
// variable x in SSA form, and otherwise "v7".
func (in Instr) Name() string {
	if in.id < 0 || int(in.id) >= len(in.fn.instrs) {
		return "_"
	}
	if v := in.Defines(); v != NoVar && in.fn.inSSA {
		return in.fn.varName(v) + "." + strconv.Itoa(int(in.id))
	}
	return "v" + strconv.Itoa(int(in.id))
}

func (f *Func) varName(v VarID) string {
	if name := f.vars[v].Name; name != "" {
		return name
	}
	return "~" + strconv.Itoa(int(v))
}

// String returns the instruction as a line of a listing.
func (in Instr) String() string {
	text := in.Op().String()
	if in.Op().IsCall() {
		text = [...]string{Go: "go ", Defer: "defer "}[in.Mode()] + text
	}
	if operands := in.operands(); len(operands) > 0 {
		text += " " + strings.Join(operands, ", ")
	}
	if in.Kind() != KindVoid {
		text = in.Name() + " = " + text + " : " + in.fn.Pkg.typeString(in.Type())
	}
	if v := in.Var(); v != NoVar && in.Op() >= OpAlloc {
		text += "  // " + in.fn.varName(v)
	}
	return text
}

func (p *Package) typeString(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == p.Types {
			return ""
		}
		return pkg.Name()
	})
}

func (in Instr) operands() []string {
	f := in.fn
	var list []string
	for i := range in.Args() {
		list = append(list, in.Arg(i).Name())
	}
	lead := func(text string) { list = append([]string{text}, list...) }
	switch in.Op() {
	case OpAssume:
		list = []string{list[0] + " " + in.Relation().Symbol() + " " + list[1]}
	case OpPhi:
		if in.Block() != NoBlock {
			for i, pred := range f.Preds(in.Block())[:min(len(list), len(f.Preds(in.Block())))] {
				list[i] = pred.String() + ":" + list[i]
			}
		}
	case OpConst:
		lead(in.Const().String())
	case OpGlobal, OpFunc, OpCall, OpInvoke:
		lead(ObjectName(in.Object()))
	case OpBuiltin:
		lead(in.Builtin().String())
	case OpClosure:
		lead(in.Closure().Name())
	case OpParam, OpFreeVar, OpField, OpFieldAddr, OpExtract:
		list = append(list, "#"+strconv.Itoa(in.Index()))
	case OpComposite:
		for i := range list {
			if in.data().aux >= 0 {
				list[i] = strconv.Itoa(in.Key(i)) + ":" + list[i]
			}
		}
	case OpSlice:
		b := in.Bounds()
		list = []string{list[0], f.Instr(b[0]).Name() + ":" + f.Instr(b[1]).Name() + ":" + f.Instr(b[2]).Name()}
	case OpSelect:
		if in.HasDefault() {
			list = append(list, "default")
		}
	case OpJump, OpIf, OpCatch:
		for _, succ := range in.Succs() {
			list = append(list, succ.String())
		}
	}
	if v := in.Var(); v != NoVar && !f.inSSA && in.Op() < OpAlloc {
		lead(f.varName(v))
	}
	return list
}

// String returns the listing of the function.
func (f *Func) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "func %s%s\n", f.Name(), strings.TrimPrefix(f.Pkg.typeString(f.Sig), "func"))
	for b := range f.Blocks() {
		fmt.Fprintf(&out, "%s:", b)
		for i, pred := range f.Preds(b) {
			if i == 0 {
				out.WriteString(" <-")
			}
			fmt.Fprintf(&out, " %s", pred)
		}
		out.WriteByte('\n')
		for in := range f.Code(b) {
			fmt.Fprintf(&out, "    %s\n", in)
		}
	}
	return out.String()
}
