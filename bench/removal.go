package main

// This file measures recall without labels. It takes safeguards out of a copy of a
// real program, and looks for findings that are new. Another kind of safeguard is
// one more entry in the table.

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

var (
	chosenSafeguards = flag.String("safeguards", "release,unlock,nil,error", "removal: the `kinds` to take out")
	removals         = flag.Int("removals", 50, "removal: how many of each kind to draw from all the programs together, each from another function")
	together         = flag.Int("together", 1000, "removal: how many to take out at once")
	removalSeed      = flag.Uint64("seed", 1, "removal: the seed of the draw")
)

// A safeguard is a kind of code whose absence a rule should report.
type safeguard struct {
	title, rule string
	// is picks the instructions of this kind.
	is func(ir.Instr) bool
	// remove gets the syntax round one, from the inside out. It returns a node and the
	// text to put in its place, or nil. The code must still compile.
	remove func(path []ast.Node, textOf func(ast.Node) string) (ast.Node, string)
}

var safeguards = map[string]safeguard{
	"release": {"Releases", "resource/leak", isRelease, removeCall},
	"unlock":  {"Unlocks", "resource/lock", isUnlock, removeCall},
	"nil":     {"Nil tests", nilRule, isNilTest, assume(false)},
	"error":   {"Error tests", nilRule, isErrorTest, assume(true)},
}

// A removal is the edit that takes one safeguard out of a program.
type removal struct {
	safeguard
	module      module
	at          place
	function    span // the lines of the declaration that it is in
	code        span // the bytes to replace
	replacement string
}

type place struct {
	File string
	Line int
}

type span struct{ first, last int }

func (r removal) covers(p place) bool {
	return strings.HasSuffix(r.at.File, p.File) && r.function.first <= p.Line && p.Line <= r.function.last
}

// A finding is that of any tool.
type finding struct {
	place
	Rule  string
	Trace []place
}

// A detector is a tool, and what it has reported.
type detector struct {
	title               string
	find                func(dir string, m module) []finding
	untouched, reported tally // by rule, and by the title of the safeguard
}

func removeSafeguards(s *workspace) {
	kinds, programs := choose(safeguards, *chosenSafeguards), choose(modules, *chosenPrograms)
	dirs := map[module]string{}
	var all []removal
	for _, m := range programs {
		dirs[m] = m.checkOut(s)
		must(output(dirs[m], nil, "go", "list", "-mod=mod", "-buildvcs=false", "-deps", "./...")) // completes go.sum
		all = append(all, findRemovals(dirs[m], m, kinds)...)
	}
	rand.New(rand.NewPCG(*removalSeed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	present, counts, drawn := tally{}, tally{}, map[module][]removal{}
	for _, r := range all {
		present[r.title]++
		if counts[r.title] < *removals && !slices.ContainsFunc(drawn[r.module], func(other removal) bool { return other.covers(r.at) }) {
			counts[r.title]++
			drawn[r.module] = append(drawn[r.module], r)
		}
	}

	detectors := []*detector{{"sparseflow", s.findings, tally{}, tally{}}}
	if *withNilaway {
		detectors = append(detectors, &detector{"NilAway", nilawayFindings, tally{}, tally{}})
	}
	titles := []string{"Taken out", "In the programs", "Drawn"}
	for _, d := range detectors {
		for _, m := range programs {
			d.try(dirs[m], m, drawn[m])
		}
		titles = append(titles, "Reported by "+d.title, "Its findings before")
	}
	header(titles...)
	for _, kind := range kinds {
		cells := []string{kind.title, fmt.Sprint(present[kind.title]), fmt.Sprint(counts[kind.title])}
		for _, d := range detectors {
			cells = append(cells, fmt.Sprint(d.reported[kind.title]), fmt.Sprint(d.untouched[kind.rule]))
		}
		row(cells...)
	}
}

// try counts a removal as reported if a new finding, or a step of its trace, lies in its function.
func (d *detector) try(dir string, m module, drawn []removal) {
	old := map[string]bool{}
	for _, f := range d.find(dir, m) {
		old[fmt.Sprint(f.Rule, f.place)] = true
		d.untouched[f.Rule]++
	}
	for batch := range slices.Chunk(drawn, *together) {
		undo := takeOut(batch)
		fresh := slices.DeleteFunc(d.find(dir, m), func(f finding) bool { return old[fmt.Sprint(f.Rule, f.place)] })
		undo()
		for _, r := range batch {
			verdict := "misses"
			if slices.ContainsFunc(fresh, func(f finding) bool {
				return f.Rule == r.rule && (r.covers(f.place) || slices.ContainsFunc(f.Trace, r.covers))
			}) {
				verdict = "reports"
				d.reported[r.title]++
			}
			log.Printf("%s %s: %s: %s %s:%d", d.title, verdict, r.title, m.path, must(filepath.Rel(dir, r.at.File)), r.at.Line)
		}
	}
}

// takeOut edits the files, each from its end, so that the other offsets hold.
func takeOut(batch []removal) (undo func()) {
	originals := map[string][]byte{}
	for _, r := range slices.SortedFunc(slices.Values(batch), func(a, b removal) int { return cmp.Compare(b.code.first, a.code.first) }) {
		text := must(os.ReadFile(r.at.File))
		if originals[r.at.File] == nil {
			originals[r.at.File] = text
		}
		check(os.WriteFile(r.at.File, slices.Concat(text[:r.code.first], []byte(r.replacement), text[r.code.last+1:]), 0o600))
	}
	return func() {
		for name, text := range originals {
			check(os.WriteFile(name, text, 0o600))
		}
	}
}

func (s *workspace) findings(dir string, _ module) (found []finding) {
	var rules []string
	for _, kind := range choose(safeguards, *chosenSafeguards) {
		rules = append(rules, kind.rule)
	}
	out := filepath.Join(s.dir, "findings.json")
	run := job{Dir: dir, Env: thisToolchain, Stdout: out, Args: []string{s.tool("sparseflow"), "check", "--format=json", "--rules=" + strings.Join(rules, ","), "./..."}}
	if e := run.run(); e.Failure != "" {
		log.Fatalf("%s\n%s", e.Failure, e.Stderr)
	}
	for line := range strings.Lines(string(must(os.ReadFile(out)))) {
		var f finding
		check(json.Unmarshal([]byte(line), &f))
		found = append(found, f)
	}
	return found
}
