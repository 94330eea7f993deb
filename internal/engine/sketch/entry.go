package sketch

import (
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow/ir"
)

// An entry is the way into a function from unseen code: a body that labels the
// parameters as the analysis says, and then calls the function.
type entry struct {
	body    *Body        // nil if the analysis has nothing to say
	sources map[int]bool // the parameters that it labels
	public  bool
}

func (c *Catalog) entryOf(fn *ir.Func, key Key) entry {
	known, found := c.entries[key]
	if !found {
		known = c.newEntry(fn, key)
		c.entries[key] = known
	}
	return known
}

func (c *Catalog) newEntry(fn *ir.Func, key Key) entry {
	e, params := newEmitter(c, key.Mix(2), fn), Parameters(fn.Sig)
	args, sources, seeded, public := make([]Reg, 1+len(params)), map[int]bool{}, false, false
	var regs []Reg
	var after []func()
	for in := range fn.Code(ir.Entry) {
		if in.Op() != ir.OpParam {
			continue
		}
		e.Pos = params[in.Index()].Pos()
		given := e.Value(Op{Code: Input, Class: e.ClassOf(in.Type()), N: int32(FirstParam + in.Index())})
		regs = append(regs, make([]Reg, max(0, int(in.Value())+1-len(regs)))...)
		regs[in.Value()] = given
		s, start := &Site{Emitter: e, Instr: in, regs: regs, Types: []types.Type{in.Type()}, Results: []Reg{None}}, e.Len()
		c.Enter(s)
		if s.Results[0] == None {
			s.Results[0] = given
		} else {
			sources[in.Index()] = true
		}
		seeded, public = seeded || e.Len() > start, public || s.Public
		args[1+in.Index()], after = s.Results[0], append(after, s.After...)
	}
	if !seeded {
		return entry{}
	}
	e.Pos, e.body.Role, e.body.Uses, e.body.Params = token.NoPos, Synthetic, []Key{key}, make([]string, len(params))
	args[0] = e.Value(Op{Code: Input, N: Self})
	if recv := fn.Sig.Recv(); recv != nil {
		args[1] = e.Union(args[1], e.longLived(recv.Type()))
	}
	results := c.classesOf(appendTuple(nil, fn.Sig.Results()))
	first := e.NewRegs(len(results))
	e.Do(Op{Code: Call, Dst: first, Key: key, Args: args, Callee: &Callee{Results: results}})
	for _, run := range after {
		run()
	}
	e.Do(Op{Code: Return, Args: consecutive(first, len(results))})
	return entry{e.finish(), sources, public}
}

// addEntry gives a body its entry, if it has one.
func (c *Catalog) addEntry(body *Body, fn *ir.Func) {
	way := c.entryOf(fn, body.Key)
	if way.body == nil {
		return
	}
	body.Entry, c.bodies = way.body.Key, append(c.bodies, way.body)
	if way.public && body.Role == Called {
		body.Role = Public
	}
	for i := range body.Blocks[0].End {
		if op := &body.Ops[i]; op.Code == Input && way.sources[int(op.N)-FirstParam] {
			op.Flags |= Source
		}
	}
}
