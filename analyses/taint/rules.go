package taint

import (
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// The names of the rules. The comments give Bits, and then the operands. Those of
// a model's conditions are the facts of the arguments that they are about.
const (
	source   = "source"   // kinds; Text is what the data is
	literal  = "literal"  // Text is a constant
	through  = "through"  // the kinds that it clears and restores; (data...)
	concat   = "concat"   // (text, text)
	format   = "format"   // (format, arguments...)
	remove   = "remove"   // a propagation; (text, pattern, conditions...)
	equal    = "equal"    // (text, what it equals)
	lacks    = "lacks"    // characters; (character)
	validate = "validate" // a validator; (text, among, pattern, prefix, conditions...)
	vouch    = "vouch"    // kinds; (text, what is left of its witness)
	page     = "page"     // kinds
	protect  = "protect"  // a sanitiser; (protection so far, conditions...)
	sink     = "sink"     // a sink; (data, conditions...); Text says where it is
	write    = "write"    // a sink; (data, writer, protection)
	gap      = "gap"      // (data); Text says what is not followed
)

func passing(clears, restores model.Kinds) label.Rule {
	return label.Rule{Name: through, Bits: uint64(clears) | uint64(restores)<<32}
}

// Transfer computes a rule.
func (a *analysis) Transfer(rule label.Rule, args []fact) fact {
	switch kinds := model.Kinds(rule.Bits); rule.Name {
	case source:
		return untrusted.only(kinds)
	case literal:
		return constant(rule.Text)
	case page:
		return fact{host: configured, page: kinds}
	case through:
		return passed(args, kinds, model.Kinds(rule.Bits>>32))
	case concat:
		return a.concat(args[0], args[1])
	case format:
		return a.formatted(args[0], args[1:])
	case sink:
		s := a.models.Sinks[rule.Bits]
		return harmful(args[0], s.Kind, meets(s.If, args[1:]) && (s.Unless == nil || !meets(s.Unless, args[1+len(s.If):])))
	case write:
		s := a.models.Sinks[rule.Bits]
		return harmful(args[0], s.Kind, (args[1].page&^args[2].guarded)>>s.Kind&1 != 0)
	case gap:
		return harmful(args[0], -1, true)
	}
	// What a check or a protection leaves must not rise as more becomes known of its other operands.
	if slices.Contains(args, fact{}) {
		return fact{}
	}
	return a.narrowed(rule, args[0], args[1:])
}

func (a *analysis) narrowed(rule label.Rule, f fact, others []fact) fact {
	switch rule.Name {
	case equal:
		f.derived = f.derived && others[0].derived
		return f.only(others[0].harm)
	case lacks:
		return a.lacking(f, characters(rule.Bits))
	case vouch:
		return f.only(others[0].harm | ^model.Kinds(rule.Bits))
	case remove:
		if meets(a.models.Propagation[rule.Bits].If, others[1:]) {
			return f.only(^a.excludedBy(others[0].text, false))
		}
	case validate:
		return f.only(^a.validated(a.models.Validators[rule.Bits], others[0], others[1], others[2], others[3:]))
	case protect:
		s := a.models.Sanitizers[rule.Bits]
		if f = (fact{host: configured, guarded: f.guarded}); meets(s.If, others) {
			f.guarded |= s.Kinds
		} else if len(s.If) > 1 && meets(s.If[:1], others) { // the same header, with another value
			f.guarded &^= s.Kinds
		}
	}
	return f
}

// validated returns the kinds of harm that a validator rules out.
func (a *analysis) validated(v *model.Validator, among, pattern, prefix fact, conditions []fact) model.Kinds {
	if !meets(v.If, conditions) || v.Prefix != nil && !settlesHost(prefix.text) {
		return 0
	}
	if v.Regexp != nil {
		return v.Kinds &^ among.harm & a.excludedBy(pattern.text, v.Returns != model.False)
	}
	return v.Kinds &^ among.harm
}

// meets takes an argument that is not a constant for empty text.
func meets(conditions []model.Match, args []fact) bool {
	for i, condition := range conditions {
		if !condition.Matches.MatchString(args[i].text) {
			return false
		}
	}
	return true
}

// harmful returns the data at a sink of one kind, or of any if that is negative.
func harmful(data fact, kind int, isArmed bool) fact {
	if kind >= 0 {
		data = data.only(1 << kind)
	}
	if !isArmed || data.harm == 0 {
		return fact{}
	}
	return data
}

func passed(args []fact, clears, restores model.Kinds) fact {
	all := unknown
	for _, arg := range args {
		all = join(all, arg)
	}
	if !all.derived {
		return unknown
	}
	all.host, all.page, all.absent = open, 0, 0
	all.harm = all.harm&^clears | restores
	return all
}

// formatted follows a constant format in the style of package fmt.
func (a *analysis) formatted(layout fact, args []fact) fact {
	if !layout.isConstant {
		return passed(append(slices.Clip(args), layout), 0, 0)
	}
	text := constant("")
	for rest := layout.text; ; {
		before, after, _ := strings.Cut(rest, "%")
		text = a.concat(text, constant(before))
		after = strings.TrimLeft(after, "+-# 0123456789.")
		switch {
		case strings.HasPrefix(after, "%"):
			text, rest = a.concat(text, constant("%")), after[1:]
			continue
		case len(args) == 0:
			return text
		case after == "" || after[0] == '[' || after[0] == '*':
			return a.concat(text, passed(args, 0, 0))
		case strings.Contains("xXTp", after[:1]):
			text = a.concat(text, fact{host: open})
		case after[0] == 's' || after[0] == 'v':
			text = a.concat(text, args[0])
		default:
			text = a.concat(text, join(args[0], fact{host: open}))
		}
		rest, args = after[1:], args[1:]
	}
}
