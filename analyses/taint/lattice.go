package taint

import (
	"go/types"
	"strings"

	"github.com/sparseflow/sparseflow/analyses/constprop"
	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/engine/memory"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
	"github.com/sparseflow/sparseflow/model"
)

// marks is the taint lattice, a set of bits. The low half has a bit for each
// kind of harm that a value can do. The high half says the same of what it
// could do if the parameters of exported functions were untrusted, for summaries.
type marks uint64

const (
	derived marks = 1 << model.MaxKinds // it was made from untrusted data, if since sanitised
	open    marks = derived << 1        // what is appended to it may yet choose the host of a URL
	live    marks = 1 << 63             // it is computed at all

	assumedShift = 32
	actual       = derived<<1 - 1
	assumed      = actual << assumedShift
	tainted      = actual | assumed
	clean        = live | open
)

// both returns the kinds in both halves.
func both(kinds model.Kinds) marks { return marks(kinds) | marks(kinds)<<assumedShift }

// harm returns the kinds of either half.
func (m marks) harm() model.Kinds { return model.Kinds(m|m>>assumedShift) & model.AllKinds }

type fact = lattice.Pair[constprop.Fact, marks]

// A rule is what a model does to the data at one place in the program.
type rule struct {
	adds, clears marks
	restores     model.Kinds

	call    *call              // that it is the model of, if any
	removal *model.Propagation // if a regular expression decides what it clears

	at     memory.Site
	step   string // for traces; empty if there is nothing to tell
	label  string // of a source
	before []Step // how the data came to a source that is known by a summary
}

func (r *rule) apply(m marks) marks {
	m &^= r.clears
	if m&derived != 0 {
		m |= marks(r.restores)
	}
	if m&(derived<<assumedShift) != 0 {
		m |= marks(r.restores) << assumedShift
	}
	return m
}

// analysis is the taint half of the product.
type analysis struct {
	hostOnly model.Kinds
	// Transfer is told only an instruction, so each rule has one to stand for it.
	// They make up a function of their own.
	rules   []rule // by ir.Value
	standIn ir.Builder
}

func newAnalysis(models *model.Set, like *ir.Package) *analysis {
	pkg := ir.NewPackage(types.NewPackage("", ""), like.Fset, like.Sizes)
	pkg.Init = pkg.NewFunc(ir.Initializer, nil, types.NewSignatureType(nil, nil, nil, nil, nil, false), nil)
	a := &analysis{standIn: ir.NewBuilder(pkg.Init)}
	for i, kind := range models.Kinds {
		if kind.HostOnly {
			a.hostOnly |= 1 << i
		}
	}
	return a
}

func (a *analysis) addRule(r rule) ir.Instr {
	a.rules = append(a.rules, r)
	return a.standIn.Func().Instr(a.standIn.Emit(ir.OpLoad, ir.StringType))
}

// ruleOf returns the rule that an instruction stands for, or nil.
func (a *analysis) ruleOf(in ir.Instr) *rule {
	if in.Func() != a.standIn.Func() {
		return nil
	}
	return &a.rules[in.Value()]
}

// withConstants returns the product, in which a constant is clean.
func (a *analysis) withConstants() flow.Analysis[fact] {
	return flow.Product[constprop.Fact, marks]{
		First: constprop.Analysis{}, Second: a,
		Reduce: func(_ ir.Kind, value constprop.Fact, m marks) (constprop.Fact, marks) {
			switch c, isConstant := value.Constant(); {
			case !isConstant:
				return value, m
			case settlesHost(c.Text):
				return value, live
			}
			return value, clean
		},
	}.Analysis()
}

func (*analysis) Bottom() marks         { return 0 }
func (*analysis) Top() marks            { return clean | tainted }
func (*analysis) Join(x, y marks) marks { return x | y }
func (*analysis) Equal(x, y marks) bool { return x == y }

// Transfer passes taint through what keeps text, and through nothing else.
func (a *analysis) Transfer(in ir.Instr, args []marks) marks {
	var all marks
	for _, arg := range args {
		all |= arg
	}
	if r := a.ruleOf(in); r != nil {
		return clean | r.adds | r.apply(all)
	}
	if !holdsText(in.Kind()) && in.Op() != ir.OpRange && in.Op() != ir.OpNext {
		return clean
	}
	switch in.Op() {
	case ir.OpAdd:
		if args[0]&open == 0 {
			return args[0] | args[1]&^(open|both(a.hostOnly))
		}
		return all&^open | args[1]&open
	case ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAndNot, ir.OpMin, ir.OpMax, ir.OpBuiltin:
		return clean | all
	case ir.OpIndex, ir.OpSlice, ir.OpConvert, ir.OpBox, ir.OpTypeAssert, ir.OpRange, ir.OpNext, ir.OpExtract:
		return clean | args[0]
	case ir.OpLoad:
		// This is what unseen code may have stored. It must not undo what is known
		// of a base URL in a package variable, which the linker could set.
		return live
	}
	return clean
}

// Refine makes a value as harmless as what it equals.
func (*analysis) Refine(in ir.Instr, x, y marks) marks {
	if in.Relation() == ir.OpEq {
		return x & (y | clean)
	}
	return x
}

// holdsText reports whether a value of the kind can be text, or a part of one.
func holdsText(kind ir.Kind) bool {
	return kind >= ir.KindString || isCharacter(kind)
}

func isCharacter(kind ir.Kind) bool { return kind == ir.KindUint8 || kind == ir.KindInt32 }

// settlesHost reports whether nothing that follows text can choose the host of a URL.
func settlesHost(text string) bool {
	const enough = 256
	for i := range min(len(text), enough) {
		switch c := text[i]; {
		case c == '?', c == '#':
			return true
		case c != '/':
		case i > 0 && !strings.Contains(`:/\`, text[i-1:i]):
			return true
		case i == 0 && len(text) > 1 && !strings.Contains(`/\`, text[1:2]):
			return true
		}
	}
	return false
}
