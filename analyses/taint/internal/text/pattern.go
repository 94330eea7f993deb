package text

import (
	"regexp/syntax"
	"slices"
	"unicode"

	"github.com/bits-and-blooms/bitset"
)

// A pattern is what a regular expression says of the texts that it finds a match in.
type pattern struct {
	// matching has those texts, and failing the others. Each may have more.
	matching, failing *language
	// effect takes its literals for trusted: "^https://a\.example/" leaves no choice of host.
	effect     *effect
	hasLiteral bool
	class      chars // what it surely matches, if it is one class or a run of it
}

var patterns Memo[string, *pattern]

func patternOf(expr string) *pattern {
	return patterns.Get(expr, func() *pattern {
		re, err := syntax.Parse(expr, syntax.Perl)
		if err != nil {
			return &pattern{matching: everything, failing: everything, effect: everything.effect(untrusted)}
		}
		p := &pattern{matching: search(relaxed(re), true), failing: everything, class: classOf(re)}
		if surely := search(re, false); surely != nil {
			p.failing = surely.not()
		}
		around := [2]*effect{everything.effect(untrusted), everything.effect(untrusted)}
		for side, anchor := range [...]syntax.Op{syntax.OpBeginText, syntax.OpEndText} {
			if isAnchored(re, anchor) {
				around[side] = noEffect()
			}
		}
		p.effect = around[0].then(p.effectOf(re)).then(around[1])
		if p.matching == nil {
			p.matching = everything
		}
		return p
	})
}

// matching returns the language of a built-in expression.
func matching(expr string) *language { return patternOf(expr).matching }

type group struct {
	expr   string
	number int
}

var groups Memo[group, string]

// groupOf returns an expression for just the texts that a group of another may match.
func groupOf(expr string, number int) string {
	return groups.Get(group{expr, number}, func() string {
		re, err := syntax.Parse(expr, syntax.Perl)
		if err != nil {
			return ""
		}
		chosen := &syntax.Regexp{Op: syntax.OpAlternate, Sub: []*syntax.Regexp{{Op: syntax.OpEmptyMatch}}}
		var visit func(re *syntax.Regexp)
		visit = func(re *syntax.Regexp) {
			if syntax.OpBeginLine <= re.Op && re.Op <= syntax.OpNoWordBoundary { // it is about the text around the group
				re.Op = syntax.OpEmptyMatch
			}
			if re.Op == syntax.OpCapture && (number == AnyGroup || number == re.Cap) {
				chosen.Sub = append(chosen.Sub, re.Sub[0])
			}
			for _, sub := range re.Sub {
				visit(sub)
			}
		}
		visit(&syntax.Regexp{Op: syntax.OpCapture, Sub: []*syntax.Regexp{re}})
		return `^(?:` + chosen.String() + `)$`
	})
}

// relaxed takes long counted repetitions for unbounded ones, which need few states.
func relaxed(re *syntax.Regexp) *syntax.Regexp {
	const longest = 2
	loose := *re
	loose.Sub = nil
	for _, sub := range re.Sub {
		loose.Sub = append(loose.Sub, relaxed(sub))
	}
	if re.Op == syntax.OpRepeat && max(re.Min, re.Max) > longest {
		loose.Min, loose.Max = min(re.Min, 1), -1
	}
	return &loose
}

// search returns the texts in which there may be a match, or those in which there
// surely is one. It returns nil if that takes too many states.
func search(re *syntax.Regexp, maybe bool) *language {
	const longest = 512
	prog, err := syntax.Compile(re.Simplify())
	if err != nil || len(prog.Inst) > longest {
		return nil
	}
	// A position has the instructions that wait there, and what came before it.
	type position struct {
		waiting  [longest / 64]uint64
		previous rune
		matched  bool
	}
	reads := make([]chars, len(prog.Inst))
	for pc, inst := range prog.Inst {
		if inst.Op >= syntax.InstRune {
			reads[pc] = charsOf(inst, maybe)
		}
	}
	step := func(from position, next rune) (to position) {
		seen, after := bitset.New(longest), bitset.From(to.waiting[:])
		var follow func(pc uint32)
		follow = func(pc uint32) {
			if seen.Test(uint(pc)) {
				return
			}
			seen.Set(uint(pc))
			switch inst := &prog.Inst[pc]; {
			case inst.Op == syntax.InstMatch:
				from.matched = true
			case inst.Op == syntax.InstAlt, inst.Op == syntax.InstAltMatch:
				follow(inst.Out)
				follow(inst.Arg)
			case inst.Op >= syntax.InstRune:
				if next >= 0 && reads[pc].has(byte(next)) {
					after.Set(uint(inst.Out))
				}
			case inst.Op != syntax.InstFail && (inst.Op != syntax.InstEmptyWidth || inst.MatchEmptyWidth(from.previous, next)):
				follow(inst.Out)
			}
		}
		follow(uint32(prog.Start))
		for pc := range bitset.From(from.waiting[:]).EachSet() {
			follow(uint32(pc))
		}
		if from.matched {
			return position{matched: true}
		}
		to.previous = kindOf(next)
		return to
	}
	return explore(position{previous: -1}, func(p position, c byte) position { return step(p, rune(c)) }, func(p position) bool { return step(p, -1).matched })
}

// kindOf returns one character for all that no assertion tells apart.
func kindOf(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}

func charsOf(inst syntax.Inst, maybe bool) chars {
	set := charsWhere(inst.MatchRune).surely()
	last := len(inst.Rune) - 1
	some := last >= 0 && (inst.Rune[last] >= beyond || last == 0 && syntax.Flags(inst.Arg)&syntax.FoldCase != 0)
	every := last > 0 && inst.Rune[last-1] <= beyond && inst.Rune[last] == unicode.MaxRune
	if maybe && some || every {
		set.add(beyond)
	}
	return set
}

func (p *pattern) effectOf(re *syntax.Regexp) *effect {
	switch re.Op {
	case syntax.OpLiteral:
		p.hasLiteral = true
		return effectOfConstant(string(re.Rune))
	case syntax.OpCharClass:
		return effectOfOne(charsOf(syntax.Inst{Op: syntax.InstRune, Rune: re.Rune}, true), untrusted)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return effectOfOne(allChars, untrusted)
	case syntax.OpQuest:
		return p.effectOf(re.Sub[0]).or(noEffect())
	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		once := p.effectOf(re.Sub[0])
		if re.Op == syntax.OpPlus || re.Min > 0 {
			return once.then(once.repeated())
		}
		return once.repeated()
	case syntax.OpAlternate:
		all := p.effectOf(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			all = all.or(p.effectOf(sub))
		}
		return all
	}
	all := noEffect()
	for _, sub := range re.Sub {
		all = all.then(p.effectOf(sub))
	}
	return all
}

func classOf(re *syntax.Regexp) (set chars) {
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus, syntax.OpStar:
		return classOf(re.Sub[0])
	case syntax.OpCharClass:
		return charsOf(syntax.Inst{Op: syntax.InstRune, Rune: re.Rune}, false)
	case syntax.OpLiteral:
		if len(re.Rune) == 1 {
			return charsIn(string(re.Rune)).surely()
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			set = set.or(classOf(sub))
		}
	}
	return set
}

// isAnchored reports whether every match starts with OpBeginText, or ends with OpEndText.
func isAnchored(re *syntax.Regexp, anchor syntax.Op) bool {
	switch {
	case re.Op == syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isAnchored(sub, anchor) })
	case re.Op != syntax.OpConcat && re.Op != syntax.OpCapture:
		return re.Op == anchor
	case anchor == syntax.OpBeginText:
		return isAnchored(re.Sub[0], anchor)
	}
	return isAnchored(re.Sub[len(re.Sub)-1], anchor)
}
