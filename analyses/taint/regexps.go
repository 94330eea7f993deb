package taint

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// This file says which characters a regular expression rules out.

// excludedBy returns the kinds of harm that need characters which the regular
// expression at a place rules out. It is a string, or was compiled from one.
func (c *checker) excludedBy(call *call, place model.Place, letsThrough func(pattern, characters string) bool) model.Kinds {
	var patterns []string
	for _, value := range c.values(call, place) {
		if c.instr(value).Kind() == ir.KindString {
			patterns = append(patterns, c.text(call, place))
		}
		for _, l := range c.pointsTo(value) {
			var pattern string
			if o := c.object(l); o.Opaque && o.Instance != pointer.NoInstance && len(o.Site.Args()) == 1 {
				pattern = c.patternOf(c.operand(maker(o), 0))
			}
			patterns = append(patterns, pattern)
		}
	}
	var excluded model.Kinds
	for i, kind := range c.models.Kinds {
		if kind.Characters != "" && patterns != nil && !slices.ContainsFunc(patterns, func(pattern string) bool { return letsThrough(pattern, kind.Characters) }) {
			excluded |= 1 << i
		}
	}
	return excluded
}

// patternOf returns the text of a constant. For a list of old and new strings, it
// returns the class of the single characters that are replaced and never put back.
func (c *checker) patternOf(value site) string {
	if c.instr(value).Op() != ir.OpComposite {
		pattern, _ := c.constant(value)
		return pattern.Text
	}
	var old, added string
	for k := range c.instr(value).Args() {
		switch text, isConstant := c.constant(c.operand(value, k)); {
		case !isConstant:
			return ""
		case k%2 == 1:
			added += text.Text
		case len(text.Text) == 1:
			old += text.Text
		}
	}
	class := ""
	for _, r := range old {
		if !strings.ContainsRune(added, r) {
			class += fmt.Sprintf(`\x{%x}`, r)
		}
	}
	return "[" + class + "]"
}

// allowsAny reports whether a text that matches may hold one of the characters.
func allowsAny(pattern, characters string) bool {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || !isAnchored(re, syntax.OpBeginText) || !isAnchored(re, syntax.OpEndText) {
		return true
	}
	prog, err := syntax.Compile(re.Simplify())
	return err != nil || slices.ContainsFunc(prog.Inst, func(inst syntax.Inst) bool {
		return inst.Op >= syntax.InstRune && strings.ContainsFunc(characters, inst.MatchRune)
	})
}

// overlooksAny reports whether one of the characters may lie outside every match in a text.
func overlooksAny(pattern, characters string) bool {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return true
	}
	for re.Op == syntax.OpCapture || re.Op == syntax.OpPlus {
		re = re.Sub[0]
	}
	class := syntax.Inst{Op: syntax.InstRune, Rune: re.Rune}
	return re.Op != syntax.OpCharClass || strings.ContainsFunc(characters, func(r rune) bool { return !class.MatchRune(r) })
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
