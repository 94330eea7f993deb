package taint

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// This file says which characters a regular expression rules out.

type exclusion struct {
	pattern string
	matches bool
}

// excludedBy returns the kinds of harm that text cannot do if it matches a
// pattern, or else if no part of it does.
func (a *analysis) excludedBy(pattern string, matches bool) model.Kinds {
	return a.exclusions.get(exclusion{pattern, matches}, func() (excluded model.Kinds) {
		letsThrough := overlooksAny
		if matches {
			letsThrough = allowsAny
		}
		for i, kind := range a.models.Kinds {
			if kind.Characters != "" && !letsThrough(pattern, kind.Characters) {
				excluded |= 1 << i
			}
		}
		return excluded
	})
}

// replacedBy returns, for a list of old and new strings, the class of the single
// characters that are replaced and never put back.
func replacedBy(pairs []label.Value) string {
	var old, added, class string
	for i, v := range pairs {
		switch c, isConstant := v.Constant(); {
		case !isConstant:
			return ""
		case i%2 == 1:
			added += c.Text
		case len(c.Text) == 1:
			old += c.Text
		}
	}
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
