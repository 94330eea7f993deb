package taint

import (
	"slices"

	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/model"
)

// The kinds that numbers can do have an analysis of their own. For all others it
// saves much work, and many false alarms, that no number holds a label.

func numericKinds(models *model.Set) (kinds model.Kinds) {
	for i, kind := range models.Kinds {
		if kind.Numbers {
			kinds |= 1 << i
		}
	}
	return kinds
}

// numericAnalysis lacks the built-in models by which a number or an encoding is harmless.
func numericAnalysis(models *model.Set) *analysis {
	kinds, kept := numericKinds(models), *models
	kept.Sources = slices.DeleteFunc(slices.Clone(models.Sources), func(s *model.Source) bool { return s.Kinds&kinds == 0 })
	kept.Sanitizers = slices.DeleteFunc(slices.Clone(models.Sanitizers), func(s *model.Sanitizer) bool {
		return s.Function != nil && s.Function[0].Origin.Builtin && s.Kinds&kinds != 0
	})
	kept.Validators = slices.DeleteFunc(slices.Clone(models.Validators), func(v *model.Validator) bool {
		return v.Function != nil && v.Function[0].Origin.Builtin && v.Returns == model.Nil
	})
	kept.Propagation = nil
	for _, flow := range models.Propagation {
		anyVerb := *flow
		anyVerb.Format = nil
		kept.Propagation = append(kept.Propagation, &anyVerb)
	}
	a := newAnalysis(&kept)
	a.numbers = true
	return a
}

func numericSummaries(imported []*label.Summaries) (next []*label.Summaries) {
	for _, summaries := range imported {
		if summaries != nil && summaries.Next != nil {
			next = append(next, summaries.Next)
		}
	}
	return next
}
