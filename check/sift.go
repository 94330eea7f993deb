package check

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sparseflow/sparseflow/ir"
)

// A sieve decides which of the things that the rules found are reported.
type sieve struct {
	*Result
	src      *sources
	ignores  *ignores
	modules  *modules
	coverage func() coverage
	// thorough is set if the rules did all that they can with the packages they had.
	thorough bool
	silenced []Finding
}

func newSieve(result *Result, pkgs []*ir.Package, src *sources, ig *ignores, thorough bool) *sieve {
	mods := modulesOf(pkgs)
	for _, pkg := range pkgs {
		alone := pkg.Source.Library == nil // as under go vet
		if pkg.Source.Target && (alone || pkg.Source.Incomplete || pkg.Source.IncompleteImports) {
			thorough = false
		}
	}
	return &sieve{
		Result: result, src: src, ignores: ig, modules: mods, thorough: thorough,
		coverage: sync.OnceValue(func() coverage { return coverageOf(pkgs, mods) }),
	}
}

func (s *sieve) ran(rule string) bool { return s.Rule(rule).Name != "" }

// sift fills in the result's findings, and all that it says of them.
func (s *sieve) sift(found []Finding, baseline Baseline) {
	for _, f := range distinct(found) {
		s.ignores.keepAlong(f)
		switch {
		case !s.ran(f.Rule) || !s.src.isReported(f.Position.Filename):
		case s.ignores.cover(f):
			s.silenced = append(s.silenced, f)
		default:
			s.Findings = append(s.Findings, f)
		}
	}
	s.Ignored = len(s.silenced)
	s.Findings = distinct(append(s.Findings, s.unusedIgnores()...))
	for i, f := range s.Findings {
		s.Findings[i] = s.src.quote(graded(f, s.Rule(f.Rule)))
		s.Baseline = append(s.Baseline, s.modules.entryOf(s.Findings[i]))
	}
	fingerprint(s.Findings)

	var spare Baseline
	s.Findings, spare = baseline.subtract(s.Findings, s.Baseline)
	s.Known, s.Fixed = len(s.Baseline)-len(s.Findings), s.fixedAmong(spare)
}

func (s *sieve) unusedIgnores() (findings []Finding) {
	if !s.thorough || !s.ran(UnusedIgnore) {
		return nil
	}
	for _, c := range s.ignores.unused(s.Rules) {
		pkg := s.modules.packageIn(filepath.Dir(c.Position.Filename))
		if s.src.isReported(c.Position.Filename) && !s.coverage().partial[pkg] && !s.coverage().variable[pkg] {
			findings = append(findings, c.finding(UnusedIgnore, "this comment silences nothing: no such finding is on its line", s.src))
		}
	}
	return findings
}

// fixedAmong returns the entries whose findings the run would have seen, if they were still there.
func (s *sieve) fixedAmong(spare Baseline) Baseline {
	var silenced []Entry
	for _, f := range s.silenced {
		silenced = append(silenced, s.modules.entryOf(s.src.quote(f)))
	}
	_, spare = spare.subtract(nil, silenced)
	return slices.DeleteFunc(spare, func(e Entry) bool {
		return !s.thorough || !s.ran(e.Rule) || !s.wouldSee(e.Anchor, s.src.isReported) || e.WayIn.File != "" && !s.wouldSee(e.WayIn, s.src.isChecked)
	})
}

func (s *sieve) wouldSee(a Anchor, looksAt func(file string) bool) bool {
	file, ok := s.modules.locate(a.File)
	if !ok {
		return false
	}
	_, err := os.Stat(s.src.overlay.Actual(file))
	return (looksAt(file) || os.IsNotExist(err)) && !s.coverage().partial[path.Dir(a.File)]
}
