package verify

import (
	"go/token"
	"slices"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/ir"
)

type siteID uint32

// A site is a probe, and what it saw.
type site struct {
	kind    ir.Kind // of a read; otherwise KindVoid
	entry   bool    // it records callers
	values  []ir.Constant
	callers []line
}

type line struct {
	file   string
	number int
}

// A plan says where the probes go, and how to judge what they see.
type plan struct {
	files  map[string]*file // those that can take probes
	sites  []*site
	checks []func(*Result) // one for each of the Claims
}

func newPlan(program *sparseflow.Program, probeImports map[string]bool, claims []Claims) (*plan, error) {
	p := &plan{files: map[string]*file{}}
	for _, pkg := range program.Packages {
		for _, source := range pkg.Source.Files {
			if pkg.Source.Target && !source.Cgo && !probeImports[pkg.Types.Path()] && p.files[source.Name] == nil {
				f, err := parseFile(pkg.Source.Overlay, source.Name, pkg.Types.GoVersion())
				if err != nil {
					return nil, err
				}
				p.files[source.Name] = f
			}
		}
	}
	for _, c := range claims {
		if c.calls != nil {
			p.addCalls(program, c)
		} else if err := p.addFacts(c); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *plan) newSite(s site) (siteID, *site) {
	p.sites = append(p.sites, &s)
	return siteID(len(p.sites) - 1), &s
}

// A probed fact judges itself once the run is over.
type probed struct {
	at    token.Position
	judge func() (exercised bool, contradiction string)
}

func (p *plan) addFacts(c Claims) error {
	var facts []probed
	for _, read := range c.reads {
		f := p.files[read.at.Filename]
		if f == nil || probeFor(read.kind) == "" {
			continue
		}
		s, err := p.probeRead(f, read)
		if err != nil {
			return err
		}
		facts = append(facts, probed{read.at, func() (bool, string) {
			if i := slices.IndexFunc(s.values, func(v ir.Constant) bool { return !read.allows(v) }); i >= 0 {
				return true, read.variable + " is said to be " + read.text + ", but was " + s.values[i].String()
			}
			return len(s.values) > 0, ""
		}})
	}
	for _, dead := range c.dead {
		f := p.files[dead.Start.Filename]
		if f == nil {
			continue
		}
		inside, around, err := p.probeRange(f, dead)
		if err != nil {
			return err
		}
		facts = append(facts, probed{dead.Start, func() (bool, string) {
			if len(inside.values) > 0 {
				return true, "this code is said to be unreachable, but ran"
			}
			return len(around.values) > 0, ""
		}})
	}

	p.checks = append(p.checks, func(r *Result) {
		tally := Tally{Name: c.name, Facts: len(c.reads) + len(c.dead)}
		tally.Unchecked = tally.Facts - len(facts)
		for _, fact := range facts {
			exercised, contradiction := fact.judge()
			if exercised {
				tally.Exercised++
			}
			if contradiction != "" {
				tally.Broken++
				r.Broken = append(r.Broken, Broken{c.name, fact.at, contradiction})
			}
		}
		r.Tallies = append(r.Tallies, tally)
	})
	return nil
}
