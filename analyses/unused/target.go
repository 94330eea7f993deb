package unused

import (
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// A target is what an assignment writes.
type target struct {
	variable ir.Instr // its OpAlloc or OpFreeVar; nothing for a top-level one
	name     string   // as in "c.limits[…]"
	isPart   bool
}

func targetOf(write ir.Instr) target {
	switch write.Op() {
	case ir.OpStore:
		t := pointee(write.Arg(0))
		if !t.isPart && write.Var() == ir.NoVar {
			t.name = "*" + t.name
		}
		return t
	case ir.OpAlloc:
		return pointee(write)
	}
	return target{name: write.VarName()}
}

func pointee(address ir.Instr) (t target) {
	var name, path string
	for ; ; address = address.Arg(0) {
		if name == "" {
			name = address.VarName()
		}
		switch address.Op() {
		case ir.OpFieldAddr:
			if name == "" {
				path = "." + fieldName(address) + path
			}
			t.isPart = true
		case ir.OpIndexAddr:
			if name == "" {
				path = "[…]" + path
			}
			t.isPart = true
		case ir.OpCopy, ir.OpGet, ir.OpSet, ir.OpAssume:
		case ir.OpFreeVar:
			return target{address, capturedName(address) + path, t.isPart}
		default:
			return target{address, name + path, t.isPart}
		}
	}
}

func fieldName(address ir.Instr) string {
	pointer := ir.Terms(address.Arg(0).Type())[0].(*types.Pointer)
	return ir.Terms(pointer.Elem())[0].(*types.Struct).Field(address.Index()).Name()
}

func capturedName(binding ir.Instr) string {
	index := 0
	for _, v := range binding.Func().Vars() {
		if v.Captured && index == binding.Index() {
			return v.Name
		} else if v.Captured {
			index++
		}
	}
	return ""
}
