package taint

import (
	"fmt"
	"go/types"

	"github.com/sparseflow/sparseflow/analyses/taint/internal/text"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// analysis is taint as a label analysis. Its own part is to describe instructions.
type analysis struct {
	seeder
	writerSinks []numbered[model.Sink]
	inputs      model.Inputs // see [Options.Sources]
	routes      func() routes
	// complete has the packages all of whose interfaces have their implementations in sight.
	complete map[*types.Package]bool
	hooks    text.Memo[hook, []*types.Signature]
	creators text.Memo[*ir.Func, bool] // see [reportsCreation]
}

func newAnalysis(models *model.Set) *analysis {
	a := &analysis{complete: map[*types.Package]bool{}}
	a.kinds, a.models = newKinds(models.Kinds), models
	a.writerSinks = oneOfEachKind(matching(models.Sinks, func(m *model.Sink) bool { return m.WriterWith != nil || m.PlainWriter != nil }))
	for _, s := range models.Sanitizers {
		if s.Protects != nil {
			a.protectors = append(a.protectors, s)
		}
	}
	return a
}

// Key has what the digest of the models does not cover.
func (a *analysis) Key() string { return fmt.Sprint(a.numbers, uint64(a.inputs)) }

// Describe applies the models to one instruction.
func (a *analysis) Describe(s *label.Site) {
	switch in := s.Instr(); in.Op() {
	case ir.OpCall, ir.OpInvoke:
		if a.callee(s.Callee()).replaced {
			s.Replace()
			a.newCall(s).describe()
		} else if !s.CallsStandard() && s.Instr().Pos().IsValid() {
			a.vouchByForm(s)
		}
		a.unwrap(s)
		a.findRecord(s)
		a.narrowVariable(s)
		a.readOwnHeader(s)
	case ir.OpCallValue:
		a.rangePieces(s)
	case ir.OpParam:
		a.seedParameter(s, false)
	case ir.OpField:
		a.readGuaranteed(s, in)
		a.readField(s, in)
	case ir.OpLoad:
		a.readVariable(s)
		a.findRecord(s)
		a.readGuaranteed(s, in.Arg(0))
		for address := in.Arg(0); address.Op() == ir.OpFieldAddr || address.Op() == ir.OpIndexAddr; address = address.Arg(0) {
			a.readField(s, address)
		}
	case ir.OpStore:
		a.writeField(s, a.selected(in.Arg(0)), 1)
	case ir.OpComposite:
		for i := 0; in.Kind() == ir.KindStruct && i < len(in.Args()); i++ {
			a.writeField(s, a.field(in.Type(), structOf(in.Type()).Field(in.Key(i))), i)
		}
		a.listWords(s)
	case ir.OpBuiltin:
		if in.Builtin() == ir.BuiltinAppend {
			a.listWords(s)
		}
	case ir.OpSlice:
		if in.Kind() == ir.KindString && a.Carries(in.Type()) {
			a.slice(s)
		}
	case ir.OpMapStore:
		a.writeEntry(s)
	case ir.OpConvert, ir.OpCopy, ir.OpBox:
		a.convert(s)
	case ir.OpAdd:
		if in.Kind() == ir.KindString && a.Carries(in.Type()) {
			s.Replace()
			s.Result(0).Fill(s.Apply(label.Rule{Name: concat}, "is concatenated", s.Operand(0).Fact(), s.Operand(1).Fact()))
			if end, _ := s.Operand(1).Constant(); end.Text == "/" {
				s.Result(0).Vouches(s.Operand(0), label.Rule{Name: vouchEdit, Text: "path.Clean"})
			}
			if start, _ := s.Operand(0).Constant(); start.Text == "/" {
				s.Result(0).Vouches(s.Operand(1), label.Rule{Name: vouchRooted})
			}
		}
	case ir.OpLookup:
		a.narrowVariable(s)
		a.lookUp(s)
	case ir.OpEq, ir.OpNe, ir.OpLt, ir.OpLe, ir.OpGt, ir.OpGe:
		a.compare(s, s.Operand(0), in.Op(), s.Operand(1))
		a.compare(s, s.Operand(1), in.Op().Swap(), s.Operand(0))
	}
}

// Guess applies the conventions among methods to a call without a body, or else guesses.
func (a *analysis) Guess(s *label.Site) {
	c := a.newCall(s)
	if fn := s.Callee(); s.Instr().Op() == ir.OpInvoke && a.complete[fn.Pkg()] && c.flows == nil && s.Instr().Arg(0).Kind() == ir.KindInterface {
		s.Sink(label.Rule{Name: gap, Text: "untrusted data goes to " + s.Name() + ", whose implementation is not known"}, "", s.Contents(c.args...))
	}
	c.describe()
}

func (a *analysis) readField(s *label.Site, selection ir.Instr) {
	f := a.selected(selection)
	for _, found := range f.sources {
		s.Result(0).Fill(a.seed(s, found.model, " is read from "+f.name))
	}
	for _, found := range f.vouchers {
		if found.model.Field[0].Origin.Builtin { // its struct is read by models, which go by this field
			continue
		}
		for sibling := range structOf(selection.Arg(0).Type()).Fields() {
			if subject, exists := s.Value(selection.Arg(0)).Field(sibling.Name()); exists {
				s.Result(0).Vouches(subject, label.Rule{Name: vouch, Bits: uint64(found.model.Kinds)})
			}
		}
	}
}

func (a *analysis) writeField(s *label.Site, f *field, operand int) {
	for _, found := range f.sinks {
		if stored, counts := a.storedPart(s, found.model, s.Operand(operand)); counts {
			a.reach(s, sink, found, "in the field "+f.name, stored.Contents())
		}
	}
}

func (a *analysis) reach(s *label.Site, rule string, found numbered[model.Sink], where string, data ...label.Data) {
	text := "reaches " + a.models.Kinds[found.model.Kind].Sink + " " + where
	s.Sink(label.Rule{Name: rule, Bits: found.index, Text: text}, text, data...)
}

// writeEntry takes m[key] = value for the sinks that m.Set(key, value) is.
func (a *analysis) writeEntry(s *label.Site) {
	named, isNamed := types.Unalias(s.Instr().Arg(0).Type()).(*types.Named)
	if !isNamed {
		return
	}
	a.writeKeys(s, named, s.Operand(1))
	for method := range named.Origin().Methods() {
		if method.Name() == "Set" && method.Signature().Params().Len() == 2 {
			c := &call{analysis: a, callee: a.callee(method), site: s, sig: method.Signature()}
			c.receiver, c.args = []label.Value{s.Operand(0)}, []label.Value{s.Operand(1), s.Operand(2)}
			if elements, _ := c.args[1].List(); len(elements) == 1 {
				c.args[1] = elements[0]
			}
			c.reachSinks("in an entry of " + shortType(named))
			c.protect()
		}
	}
}

func (a *analysis) writeKeys(s *label.Site, of types.Type, keys label.Value) {
	for _, found := range a.typeModel(of).keySinks {
		a.reach(s, sink, found, "in a key of "+shortType(of), keys.Contents())
	}
}

func (a *analysis) convert(s *label.Site) {
	in := s.Instr()
	if in.Kind() == ir.KindInterface {
		if a.typeModel(in.Arg(0).Type()).writerSinks != nil { // the interface must remember what it is
			s.Result(0).Mark(a.pageOf(s, in.Arg(0).Type(), false))
		}
		return
	}
	if _, named := types.Unalias(in.Type()).(*types.Named); !named || types.Identical(in.Type(), in.Arg(0).Type()) {
		return
	}
	a.writeKeys(s, in.Type(), s.Operand(0).Keys())
	names := a.typeModel(in.Type()).names
	for _, found := range matching(a.models.Sinks, func(m *model.Sink) bool { return m.Conversion.Match(names...) }) {
		a.reach(s, sink, found, "in a conversion to "+shortType(in.Type()), s.Operand(0).Contents())
	}
}
