package taint

import (
	"cmp"
	"go/types"
	"strings"

	"github.com/sparseflow/sparseflow/analyses/taint/internal/text"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// The rules that say what a check leaves of their first operand.
const (
	equal       = "equal"     // the outcome; (text, what it is compared with)
	among       = "among"     // (text, the strings that it is one of)
	character   = "character" // a relation, and a character; (character)
	indexed     = "indexed"   // the outcome, an index and a character; (text)
	shorter     = "shorter"   // the outcome, and a length; (text)
	test        = "test"      // the outcome; (operands...); Text names the function
	validate    = "validate"  // a validator, and 1 for a character; (text, among, pattern, prefix, conditions...)
	vouch       = "vouch"     // kinds; (text, what is left of its witness); Text is what the text must be known to match
	vouchEdit   = "edited"    // (text, what is left of a result); Text names the function
	vouchPieces = "pieces"    // (text, what is left of each piece); Text is their separator
	vouchSame   = "same"      // (text, what is left of a copy)
	vouchHost   = "hosted"    // (URL, what is left of its host)
	vouchScheme = "schemed"   // (URL, what is left of its scheme)
	vouchURL    = "spelled"   // (host, what is left of its URL)
	vouchAffix  = "trimmed"   // 1 for a suffix; (text, what is left of it without Text)
	vouchRest   = "continued" // a length; (text, what is left of it after so many bytes)
	vouchRooted = "rooted"    // (text, what is left of it after a slash)
	vouchForm   = "formed"    // (text, what is left of what a helper has made of it, all of that)
	vouchType   = "typed"     // (the value of a header, what is left of its media type)
)

// packed returns a rule with some small numbers.
func packed(name string, low, middle, high int) label.Rule {
	return label.Rule{Name: name, Bits: uint64(uint16(low)) | uint64(uint16(middle))<<16 | uint64(uint32(high))<<32}
}

func (d *domain) narrowed(rule label.Rule, f fact, others []fact) fact {
	low, middle, high := int(uint16(rule.Bits)), int(uint16(rule.Bits>>16)), int(int32(rule.Bits>>32))
	holds := low == int(label.True)
	switch rule.Name {
	case equal:
		if holds {
			return d.with(f, f.text.Equal(others[0].text, true)).typedAs(f, others[0])
		}
		return d.with(f, f.text.Equal(others[0].text, false))
	case among:
		return d.among(f, others[0])
	case character:
		return d.with(f, f.text.Character(func(r rune) bool { return compares(ir.Op(low), cmp.Compare(int(r), high)) }))
	case indexed:
		return d.with(f, f.text.At(middle, byte(high), holds))
	case shorter:
		return d.with(f, f.text.Shorter(middle, holds))
	case test:
		return d.with(f, text.Tests[rule.Text](texts(append([]fact{f}, others...)), holds))
	case validate:
		if high != 0 {
			f = d.with(f, f.text.Character(func(rune) bool { return true }))
		}
		return d.validated(d.models.Validators[uint32(rule.Bits)], f, others[0], others[1], others[2], others[3:])
	case vouch:
		if rule.Text != "" && !f.text.Matches(rule.Text) {
			return f
		}
		return d.only(f, d.harmsOf(others[0])|^model.Kinds(rule.Bits))
	case vouchEdit:
		return d.only(d.with(f, text.Functions[rule.Text].Vouch(f.text, others[0].text)), others[0].keeps(f))
	case vouchPieces:
		return d.only(d.with(f, f.text.Joining(others[0].text, rule.Text)), others[0].keeps(f))
	case vouchHost:
		return d.with(f, f.text.Hosted(others[0].text))
	case vouchScheme:
		return d.with(f, f.text.Schemed(others[0].text))
	case vouchURL:
		return d.with(f, f.text.HostOf(others[0].text))
	case vouchAffix:
		return d.only(d.with(f, f.text.Affixed(others[0].text, rule.Text, holds)), others[0].keeps(f))
	case vouchRest:
		if low > len(f.text.Prefix()) {
			return f
		}
		return d.only(d.with(f, f.text.Continued(others[0].text, low)), others[0].keeps(f))
	case vouchRooted:
		return d.with(f, f.text.Rooted(others[0].text))
	case vouchForm:
		return d.with(f, f.text.Formed(others[1].text, others[0].text))
	case vouchType:
		return f.typedAs(f, others[0])
	}
	return d.Meet(f, others[0])
}

// keeps returns the kinds of harm that a witness has not been cleared of by a model.
func (f fact) keeps(subject fact) model.Kinds {
	if !f.text.IsUntrusted() {
		return subject.harm
	}
	return f.harm
}

func (d *domain) among(f, others fact) fact {
	f.harm, f.armed = f.harm&others.harm, f.armed&others.armed
	return d.with(f, f.text.Among(others.text)).typedAs(f, others)
}

func (d *domain) validated(v *model.Validator, f, others, pattern, prefix fact, conditions []fact) fact {
	if !meets(v.If, conditions) || v.Prefix != nil && (prefix.constantText() == "" || !prefix.text.SettlesHost()) {
		return f
	}
	cleared := v.Kinds &^ d.harmsOf(others)
	switch {
	case v.Text != "":
		return d.only(d.with(f, f.text.Matching(v.Text, true)), ^d.clearedBy(v.Function))
	case v.Regexp != nil && pattern.constantText() == "":
		if _, isConstant := pattern.text.Constant(); isConstant || pattern.text.IsUntrusted() || v.Returns == model.False || !v.Function[0].Origin.Builtin {
			return f
		}
		return unknown // a pattern from the settings is taken to allow only what it should
	case v.Regexp != nil:
		matched := d.with(f, f.text.Matching(pattern.constantText(), v.Returns != model.False))
		if cleared == model.AllKinds {
			return matched
		}
		cleared &^= d.harmsOf(matched)
	case v.Among != nil && v.Kinds == model.AllKinds:
		return d.among(f, others)
	}
	return d.only(f, ^cleared)
}

// validate describes what the result of a call proves.
func (c *call) validate() {
	results := c.site.Results()
	if c.test != "" {
		operands := c.operands()
		for _, outcome := range [...]label.Outcome{label.False, label.True} {
			rule := label.Rule{Name: test, Bits: uint64(outcome), Text: c.test}
			results[len(results)-1].Proves(outcome, c.unconverted(c.args[0]), rule, operands[1:]...)
		}
	}
	if c.site.Calls("slices.Contains") {
		c.lacksPiece()
	}
	for _, found := range c.validators {
		v := found.model
		if v.Returns == model.Never {
			c.site.Halt()
			continue
		}
		for _, arg := range c.values(v.Arg) {
			switch {
			case len(results) == 0 || v.After != nil && !comesFrom(arg, v.After):
			case v.Returns == model.Valid:
				c.vouch(results[0], arg, v.Kinds)
			default:
				outcome, others, rule := label.True, label.Data{}, label.Rule{Name: validate, Bits: found.index}
				if v.Returns == model.False || v.Returns == model.Nil {
					outcome = label.False
				}
				if v.Among != nil {
					others = c.site.Contents(c.values(*v.Among)...)
				}
				if isCharacter(arg.Type()) {
					rule.Bits |= 1 << 32
				}
				steering := append([]label.Data{others, c.text(v.Regexp), c.text(v.Prefix)}, c.steering(v.If)...)
				verdictOf(results, v).Proves(outcome, c.unconverted(arg), rule, steering...)
			}
		}
	}
}

// verdictOf returns the last result, or the boolean before it if a validator gives one beside an error.
func verdictOf(results []label.Value, v *model.Validator) label.Value {
	last := len(results) - 1
	if last > 0 && ir.IsError(results[last].Type()) && (v.Returns == model.True || v.Returns == model.False) {
		last--
	}
	return results[last]
}

// lacksPiece describes a search for ".." among the segments of a path.
func (c *call) lacksPiece() {
	split := c.args[0].Origin()
	if piece, _ := c.args[1].Constant(); piece.Text != ".." || split.Op() != ir.OpCall || funcNames(split.Object().(*types.Func))[0] != "strings.Split" {
		return
	}
	if separator, _ := c.site.Value(split.Arg(1)).Constant(); separator.Text == "/" {
		c.site.Result(0).Proves(label.False, c.site.Value(split.Arg(0)), label.Rule{Name: matched, Bits: 1})
	}
}

// rangePieces lets the checks in a loop over strings.SplitSeq cover the string.
func (a *analysis) rangePieces(s *label.Site) {
	split := s.Operand(0).Origin()
	if split.Op() != ir.OpCall || funcNames(split.Object().(*types.Func))[0] != "strings.SplitSeq" {
		return
	}
	whole, separator := s.Value(split.Arg(0)), s.Value(split.Arg(1))
	if constant, isConstant := separator.Constant(); isConstant {
		piece := s.Apply(editing("strings.Split", 0, 0), "passes through strings.SplitSeq", whole.Fact(), separator.Fact())
		s.Yields(piece, whole, label.Rule{Name: vouchPieces, Text: constant.Text})
	}
}

// vouch lets a check on a result cover an argument. Of a struct, the fields that vouch for it stand for it.
// If the call also tests the argument, as a parse does, it must have passed: any name is no private address.
func (c *call) vouch(result, arg label.Value, kinds model.Kinds) {
	rule := label.Rule{Name: vouch, Bits: uint64(kinds)}
	for _, found := range c.validators {
		rule.Text = cmp.Or(rule.Text, found.model.Text)
	}
	for _, witness := range c.representatives(result) {
		for _, subject := range c.representatives(arg) {
			witness.Vouches(subject, rule)
		}
	}
}

// vouchByForm lets a check on the string that a helper returns cover those that it was given.
// That is how a path is resolved, or a host picked out, to be checked.
func (a *analysis) vouchByForm(s *label.Site) {
	if len(s.Results()) == 0 || !isString(s.Result(0).Type()) {
		return
	}
	args, _ := s.Args()
	for _, arg := range args {
		if _, isConstant := arg.Constant(); !isConstant && isString(arg.Type()) {
			s.Result(0).Vouches(arg, label.Rule{Name: vouchForm})
		}
	}
}

func (c *call) representatives(v label.Value) (fields []label.Value) {
	s := structOf(v.Type())
	if s == nil {
		return []label.Value{v}
	}
	for f := range s.Fields() {
		if c.field(v.Type(), f).vouchers != nil {
			if part, exists := v.Field(f.Name()); exists {
				fields = append(fields, part)
			}
		}
	}
	return fields
}

func comesFrom(v label.Value, funcs model.Patterns) bool {
	in := v.Origin()
	if in.Func() != nil && in.Op() == ir.OpExtract {
		in = in.Arg(0)
	}
	return in.Func() != nil && in.Op() == ir.OpCall && funcs.Match(funcNames(in.Object().(*types.Func))...)
}

// lookUp says that a key which is found is as harmless as the keys of the map.
func (a *analysis) lookUp(s *label.Site) {
	key := s.Operand(1)
	if _, isConstant := key.Constant(); isConstant || !a.Carries(key.Type()) || s.Instr().Arg(1).Kind().IsAggregate() {
		return
	}
	for i, result := range s.Results() {
		if kind := s.Instr().Kind(); i == 1 || kind == ir.KindBool || kind.IsNilable() {
			result.Proves(label.True, key, label.Rule{Name: among}, s.Operand(0).Keys().Contents())
		}
	}
}

// compare says what "x relation y" proves of x, or of the string that it is read from.
func (a *analysis) compare(s *label.Site, x label.Value, relation ir.Op, y label.Value) {
	if _, isConstant := x.Constant(); isConstant {
		return
	}
	bound, isBound := y.Constant()
	for outcome, holds := range [...]ir.Op{label.False: relation.Negate(), label.True: relation} {
		proves := func(subject label.Value, rule label.Rule, steering ...label.Data) {
			s.Result(0).Proves(label.Outcome(outcome), subject, rule, steering...)
		}
		switch kind, from := s.Instr().Arg(0).Kind(), x.Origin(); {
		case isBound && isCharacter(x.Type()):
			proves(x, packed(character, int(holds), 0, int(bound.Int())))
			if index, isEarly := earlyIndex(s, from); isEarly && (holds == ir.OpEq || holds == ir.OpNe) && bound.Bits < 127 {
				proves(s.Value(from.Arg(0)), packed(indexed, truth(holds == ir.OpEq), index, int(bound.Bits)))
			}
		case isBound && from.Op() == ir.OpLen && from.Arg(0).Kind() == ir.KindString:
			// A guard such as "len(s) < 2 || s[1] != '/'" needs this.
			limit := max(bound.Bits+uint64(truth(holds != ir.OpLt)), 1)
			if isUpperBound := !compares(holds, 1); isUpperBound && bound.Bits <= 2 && limit <= 2 {
				proves(s.Value(from.Arg(0)), packed(shorter, truth(true), int(limit), 0))
			}
		case kind != ir.KindString && kind != ir.KindGeneric:
		case holds == ir.OpEq, holds == ir.OpNe && isBound && strings.Contains(bound.Text, ".."):
			proves(x, packed(equal, truth(holds == ir.OpEq), 0, 0), y.Fact())
		}
	}
}

func truth(holds bool) int {
	if holds {
		return int(label.True)
	}
	return int(label.False)
}

// earlyIndex returns the index of an instruction that reads one of the first two bytes of a string.
func earlyIndex(s *label.Site, in ir.Instr) (index int, isEarly bool) {
	if in.Op() != ir.OpIndex || in.Arg(0).Kind() != ir.KindString {
		return 0, false
	}
	c, isConstant := s.Value(in.Arg(1)).Constant()
	return int(c.Bits), isConstant && c.Bits < 2
}

// compares reports whether a relation holds between values that are in some order.
func compares(relation ir.Op, order int) bool {
	return [...]bool{order == 0, order != 0, order < 0, order <= 0, order > 0, order >= 0}[relation-ir.OpEq]
}
