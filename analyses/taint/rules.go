package taint

import (
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/analyses/taint/internal/text"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// The rules that make data. The comments give Bits, and then the operands. Those of
// a model's conditions are the facts of the arguments that they are about.
const (
	source    = "source"    // kinds; Text is what the data is
	literal   = "literal"   // Text is a constant
	through   = "through"   // the kinds that it clears and restores; (data...); Text is an expression that the result matches
	rearrange = "rearrange" // as through, for a function that may do anything to the text
	quoted    = "quoted"    // (data): the message of a library's error
	concat    = "concat"    // (text...)
	format    = "format"    // 1 if the arguments are spread; (format, arguments...)
	edit      = "edit"      // the kinds that it clears, and the result; (operands...); Text names the function
	repeat    = "repeat"    // (element, separator)
	remove    = "remove"    // a propagation; (text, replacement, pattern, conditions...)
	fill      = "fill"      // (template, text)
	cut       = "cut"       // where it starts, and 1 if the end is cut too; (text)
	found     = "found"     // a group; (text, pattern)
	before    = "before"    // 1 if Text is a set of characters; (text): up to the first Text in it
	operand   = "operand"   // (word): it stands after "--"
	sink      = "sink"      // a sink; (data, conditions...); Text says where it is
	gap       = "gap"       // (data); Text says what is not followed
)

func passing(clears, restores model.Kinds) label.Rule {
	return label.Rule{Name: through, Bits: uint64(clears) | uint64(restores)<<32}
}

// Transfer computes a rule.
func (d *domain) Transfer(rule label.Rule, args []fact) fact {
	switch kinds, high := model.Kinds(rule.Bits), int(rule.Bits>>32); rule.Name {
	case source:
		f := d.untrusted(kinds)
		f.received = rule.Text == requestData
		return f
	case literal:
		return d.constant(rule.Text)
	case through:
		return d.passed(args, kinds, model.Kinds(high), rule.Text)
	case rearrange:
		all := d.passed(args, kinds, 0, rule.Text)
		if rule.Text == "" {
			all = d.with(all, all.text.Rearranged())
		}
		return join(all, d.only(d.decoded(all, model.Kinds(high)), model.Kinds(high)).provided(high != 0))
	case quoted:
		return d.concat(d.constant("error: "), d.passed(args, 0, 0, ""))
	case concat:
		all := args[0]
		for _, next := range args[1:] {
			all = d.concat(all, next)
		}
		return all
	case format:
		return d.formatted(args[0], args[1:], rule.Bits != 0)
	case edit:
		return d.only(d.madeFrom(text.Functions[rule.Text].Edits[high](texts(args)), args...), ^kinds)
	case repeat:
		both := texts(args)
		return d.madeFrom(text.Repeat(both[0], both[1]), args...)
	case remove:
		return d.removed(d.models.Propagation[rule.Bits], args)
	case fill:
		return d.filled(args)
	case cut:
		return d.madeFrom(sliced(texts(args)[0], int(int32(kinds)), high != 0), args...)
	case found:
		return d.madeFrom(texts(args)[0].Found(args[1].constantText(), int(rule.Bits)), args[0])
	case before:
		return d.madeFrom(texts(args)[0].Before(rule.Text, rule.Bits != 0), args[0])
	case operand:
		return d.with(args[0], args[0].text.Trusting(1<<text.Word))
	case sink:
		s := d.models.Sinks[rule.Bits]
		isArmed := meets(s.If, args[1:]) && (s.Unless == nil || !meets(s.Unless, args[1+len(s.If):]))
		return args[0].provided(isArmed && args[0].harms(s.Kind, text.ContextOf(d.models.Kinds[s.Kind].Name, s.Context)))
	case gap:
		return args[0].provided(d.harmsOf(args[0]) != 0)
	case parsed, address, received, matched:
		return d.transferRequest(rule, args)
	case page, write, advance, protect, encode:
		return d.transferResponse(rule, args)
	}
	// What a check leaves must not rise as more becomes known of its other operands.
	if slices.Contains(args, fact{}) {
		return fact{}
	}
	return d.narrowed(rule, args[0], args[1:])
}

func (f fact) provided(condition bool) fact {
	if !condition {
		return fact{}
	}
	return f
}

// texts takes what has not arrived yet for trusted text.
func texts(args []fact) []text.Fact {
	all := make([]text.Fact, len(args))
	for i, arg := range args {
		if all[i] = arg.text; arg.text.IsBottom() {
			all[i] = text.Unknown()
		}
	}
	return all
}

// constantText takes what is not a constant for empty text.
func (f fact) constantText() string {
	s, _ := f.text.Constant()
	return s
}

func meets(conditions []model.Match, args []fact) bool {
	for i, condition := range conditions {
		if !condition.Matches.MatchString(args[i].constantText()) {
			return false
		}
	}
	return true
}

func (d *domain) passed(args []fact, clears, restores model.Kinds, expr string) fact {
	var all fact
	for _, arg := range args {
		all = join(all, arg)
	}
	switch all = d.madeFrom(all.text.Passed(), all); {
	case expr != "":
		all = d.madeFrom(all.text.Becoming(expr), all)
	case restores != 0:
		return d.decoded(d.only(all, ^clears), restores)
	}
	return d.only(all, ^clears)
}

// The starts of a cut that are not constants.
const (
	atAnyIndex   = -1
	afterAPrefix = -2
)

func sliced(t text.Fact, start int, hasEnd bool) text.Fact {
	switch {
	case start == atAnyIndex:
		return t.Part()
	case start == afterAPrefix:
		t = t.TrimPrefix(text.Unknown())
	case start > 0:
		t = t.From(start)
	}
	if hasEnd {
		return t.Start()
	}
	return t
}

// pairSeparator joins the old and the new strings of a replacer, and comes before them.
const pairSeparator = "\xff"

func (d *domain) removed(flow *model.Propagation, args []fact) fact {
	t, pattern := texts(args), args[2].constantText()
	switch pairs, isReplacer := strings.CutPrefix(pattern, pairSeparator); {
	case pattern == "" || !meets(flow.If, args[3:]):
		return d.filled(args[:2])
	case isReplacer:
		return d.madeFrom(t[0].Replaced(strings.Split(pairs, pairSeparator)...), args[0])
	}
	return d.madeFrom(t[0].Stripped(pattern, t[1]), args[:2]...)
}

// filled returns a template with some text in the place of parts that are not known.
func (d *domain) filled(both []fact) fact {
	t := texts(both)
	return d.madeFrom(t[0].Filled(t[1]), both...)
}

// formatted follows a constant format in the style of package fmt. Arguments that
// are spread come as one, which each verb may show.
func (d *domain) formatted(layout fact, args []fact, isSpread bool) fact {
	rest, isConstant := layout.text.Constant()
	if !isConstant {
		if all := d.passed(args, 0, 0, ""); layout.text.IsUntrusted() {
			return join(d.passed([]fact{layout}, 0, 0, ""), all)
		} else {
			return d.concat(layout, all)
		}
	}
	all, next := d.constant(""), 0
	for {
		before, after, hasVerb := strings.Cut(rest, "%")
		if all = d.concat(all, d.constant(before)); !hasVerb {
			break
		}
		after = strings.TrimLeft(after, "+-# 0123456789.")
		if len(after) > 2 && after[0] == '[' && after[2] == ']' {
			next, after = int(after[1]-'1'), after[3:]
		}
		switch {
		case strings.HasPrefix(after, "%"):
			all = d.concat(all, d.constant("%"))
		case after == "" || after[0] == '[' || after[0] == '*':
			return d.concat(all, d.passed(args, 0, 0, ""))
		case isSpread:
			all = d.concat(all, d.shown(after[0], args[0]))
		case next < len(args):
			all, next = d.concat(all, d.shown(after[0], args[next])), next+1
		}
		rest = after[1:]
	}
	if !isSpread && next < len(args) && !strings.Contains(layout.constantText(), "%[") { // fmt shows those too
		return d.concat(all, d.passed(args[next:], 0, 0, ""))
	}
	return all
}

func (d *domain) shown(verb byte, arg fact) fact {
	switch {
	case strings.ContainsRune("xXTp", rune(verb)):
		return d.constant("0")
	case arg.text.IsBottom(), !arg.text.IsUntrusted() && arg.constantText() == "": // it may be a number
		return unknown
	case verb == 'q':
		return d.madeFrom(text.Quote(arg.text), arg)
	}
	return arg
}
