package taint

import (
	"github.com/sparseflow/sparseflow/analyses/taint/internal/text"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

// A fact is what is known of some text, or of a writer. The zero fact is bottom.
type fact struct {
	text text.Fact
	// harm has the kinds that no model has cleared it of. A built-in kind then asks
	// the text. One of the user's has no grammar, and armed says if the text allows it.
	harm, armed model.Kinds
	// received is set for a request, and for what is read from its fields.
	received bool
	// declares has the sanitisers that protect a writer if this is given as its type.
	declares uint64
	response response
}

var unknown = fact{text: text.Unknown()}

// domain is the lattice of facts and the rules over them. It sees nothing of a program.
type domain struct {
	kinds
	models     *model.Set
	protectors []*model.Sanitizer // those that protect a writer
	numbers    bool               // it follows numbers and booleans too
	constants  text.Memo[string, fact]
}

func (*domain) Bottom() fact { return fact{} }
func (d *domain) Top() fact {
	top := d.untrusted(model.AllKinds)
	top.response.page = model.AllKinds
	return top
}
func (*domain) Equal(a, b fact) bool { return a == b }
func (*domain) Unknown() fact        { return unknown }
func (*domain) Labelled(f fact) bool { return f.text.IsUntrusted() }

// Constant takes a character for a string, and any other number for the empty one.
func (d *domain) Constant(c ir.Constant) fact {
	if (c.Kind == ir.KindUint8 || c.Kind == ir.KindInt32) && 0 < c.Bits && c.Bits < 128 {
		return d.constant(string(rune(c.Bits)))
	}
	return d.constant(c.Text)
}

func (d *domain) constant(s string) fact {
	return d.constants.Get(s, func() fact { return fact{text: text.Constant(s), declares: d.declaredBy(s)} })
}

func (d *domain) untrusted(kinds model.Kinds) fact {
	return d.only(fact{text: text.Any(), harm: model.AllKinds, armed: model.AllKinds}, kinds)
}

func (*domain) Join(a, b fact) fact { return join(a, b) }

func join(a, b fact) fact {
	switch {
	case a == b, b == fact{}:
		return a
	case a == fact{}:
		return b
	}
	return fact{
		text: text.Join(a.text, b.text), harm: a.harm | b.harm, armed: a.armed | b.armed, response: a.response.or(b.response), declares: a.declares & b.declares,
		received: (a.received || b.received) && a.received == a.text.IsUntrusted() && b.received == b.text.IsUntrusted(),
	}
}

// Meet combines two checks on one value.
func (d *domain) Meet(x, y fact) fact {
	if x == (fact{}) || y == (fact{}) {
		return fact{}
	}
	x.harm, x.armed = x.harm&y.harm, x.armed&y.armed
	return d.with(x, text.Meet(x.text, y.text)).typedAs(x, y)
}

// kinds is what an analysis knows of the kinds of harm.
type kinds struct {
	grammars     []text.Grammars // by kind
	hostOnly     model.Kinds     // the user's kinds whose sinks take a URL
	named        map[string]model.Kinds
	byCharacters []model.Kind // by kind, if some of the user's need certain characters
}

func newKinds(all []model.Kind) (k kinds) {
	k.named = map[string]model.Kinds{}
	for i, kind := range all {
		k.grammars = append(k.grammars, text.GrammarsOf(kind.Name))
		k.named[kind.Name] = 1 << i
		if kind.HostOnly {
			k.hostOnly |= 1 << i
		}
		if kind.Characters != "" {
			k.byCharacters = all
		}
	}
	return k
}

func (k *kinds) grammarsOf(some model.Kinds) (all text.Grammars) {
	for i, grammars := range k.grammars {
		if some>>i&1 != 0 {
			all |= grammars
		}
	}
	return all
}

// clearedBy returns the user's kinds if a model of text is built in. They have no
// grammar to ask, and take digits, an encoding or an address for harmless.
func (d *domain) clearedBy(functions model.Patterns) (own model.Kinds) {
	for i, grammars := range d.grammars {
		if grammars == 0 && functions[0].Origin.Builtin && !d.numbers {
			own |= 1 << i
		}
	}
	return own
}

// only returns f with no other harm than some kinds.
func (k *kinds) only(f fact, some model.Kinds) fact {
	f.harm, f.armed = f.harm&some, f.armed&some
	return k.with(f, f.text)
}

// with returns f with another text.
func (k *kinds) with(f fact, t text.Fact) fact {
	if !t.IsUntrusted() {
		return fact{text: t, response: f.response, declares: f.declares}
	}
	f.text = t.Trusting(k.grammarsOf(^f.harm))
	for i, kind := range k.byCharacters {
		if kind.Characters != "" && !t.MayHold(kind.Characters) {
			f.armed &^= 1 << i
		}
	}
	return f
}

// madeFrom returns the fact of a text that a function has made from others.
func (k *kinds) madeFrom(t text.Fact, operands ...fact) (f fact) {
	for _, operand := range operands {
		f.harm, f.armed = f.harm|operand.harm, f.armed|operand.armed
	}
	return k.with(f, t)
}

// concat returns the fact of one text followed by another.
func (k *kinds) concat(x, y fact) fact {
	if y.armed&k.hostOnly != 0 && x.text.SettlesHost() {
		y.armed &^= k.hostOnly
	}
	return k.madeFrom(text.Concat(x.text, y.text), x, y)
}

// decoded returns any text that is made from f, and can do some kinds of harm again.
func (k *kinds) decoded(f fact, restored model.Kinds) fact {
	f.harm |= restored
	return k.with(fact{harm: f.harm, armed: f.harm}, f.text.Decoded(k.grammarsOf(restored)))
}

// harms reports whether f does one kind of harm in a context. A user's kind has none.
func (f fact) harms(kind int, where text.Context) bool {
	return f.armed>>kind&1 != 0 && (where == text.Context{} || f.text.Harms(where))
}

// harmsOf returns the kinds of harm that f does by itself.
func (d *domain) harmsOf(f fact) (some model.Kinds) {
	for i, kind := range d.models.Kinds {
		if f.harms(i, text.ContextOf(kind.Name, "")) {
			some |= 1 << i
		}
	}
	return some
}
