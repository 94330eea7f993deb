package main

// This file measures recall without labels. It takes one safeguard at a time out
// of a real program, through an overlay, and looks for a finding that is new.
// Another kind of safeguard is one more entry in the table.

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/sparseflow/sparseflow/ir"
)

var (
	chosenSafeguards = flag.String("safeguards", "release,unlock,nil,error", "removal: the `kinds` to take out")
	removals         = flag.Int("removals", 200, "removal: how many to draw, from all the programs and kinds together")
	removalSeed      = flag.Uint64("seed", 1, "removal: the seed of the draw")
)

// A safeguard is a kind of code whose absence a rule should report.
type safeguard struct {
	title, rule string
	// is picks the instructions of this kind.
	is func(ir.Instr) bool
	// remove gets the syntax round one, from the inside out. It returns a node and the
	// text to put in its place, or nil. The code must still compile, or it is not counted.
	remove func(path []ast.Node, textOf func(ast.Node) string) (ast.Node, string)
}

var safeguards = map[string]safeguard{
	"release": {"Releases", "resource/leak", isRelease, removeCall},
	"unlock":  {"Unlocks", "resource/lock", isUnlock, removeCall},
	"nil":     {"Nil tests", nilRule, isNilTest, assume(false)},
	"error":   {"Error tests", nilRule, isErrorTest, assume(true)},
}

// A removal is one safeguard in a program.
type removal struct {
	safeguard
	at  token.Position
	dir string // of the module
	// targets are its package and those of the module that it depends on.
	targets []string
}

func removeSafeguards(s *workspace) {
	kinds := choose(safeguards, *chosenSafeguards)
	var all []removal
	for _, m := range choose(modules, *chosenPrograms) {
		dir := m.checkOut(s)
		must(output(dir, nil, "go", "list", "-mod=mod", "-buildvcs=false", "-deps", "./...")) // completes go.sum
		all = append(all, findRemovals(dir, kinds)...)
	}
	rand.New(rand.NewPCG(*removalSeed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })

	present, drawn, reported, left := tally{}, tally{}, tally{}, *removals
	untouched := map[string]map[finding]bool{}
	byPeer, untouchedByPeer := tally{}, map[string]map[string]bool{}
	for _, r := range all {
		if present[r.title]++; left == 0 {
			continue
		}
		after, err := r.findings(s, r.overlay(s))
		if err != nil {
			log.Printf("not counted: %s: %v", r.place(), err)
			continue
		}
		key := fmt.Sprint(r.rule, r.targets)
		if untouched[key] == nil && len(after) > 0 {
			untouched[key] = must(r.findings(s, nil))
		}
		maps.DeleteFunc(after, func(f finding, _ bool) bool { return untouched[key][f] })
		if len(after) > 0 {
			reported[r.title]++
		} else {
			log.Printf("missed: %s", r.place())
		}
		if *withNilaway && r.rule == nilRule && r.nilawayReports(r.edited(), untouchedByPeer) {
			byPeer[r.title]++
			log.Printf("NilAway reports: %s", r.place())
		}
		drawn[r.title]++
		left--
	}
	header("Taken out", "In the programs", "Drawn", "Reported", "By NilAway")
	for _, kind := range kinds {
		peer := "not run"
		if *withNilaway && kind.rule == nilRule {
			peer = fmt.Sprint(byPeer[kind.title])
		}
		row(kind.title, fmt.Sprint(present[kind.title]), fmt.Sprint(drawn[kind.title]), fmt.Sprint(reported[kind.title]), peer)
	}
}

func (r removal) place() string {
	return fmt.Sprintf("%s %s:%d", r.title, must(filepath.Rel(r.dir, r.at.Filename)), r.at.Line)
}

// edited returns the file without the safeguard. Every line keeps its number.
func (r removal) edited() string {
	text, fset := string(must(os.ReadFile(r.at.Filename))), token.NewFileSet()
	syntax := must(parser.ParseFile(fset, r.at.Filename, text, parser.SkipObjectResolution))
	file := fset.File(syntax.Pos())
	textOf := func(n ast.Node) string { return text[file.Offset(n.Pos()):file.Offset(n.End())] }
	path, _ := astutil.PathEnclosingInterval(syntax, file.Pos(r.at.Offset), file.Pos(r.at.Offset+1))
	edited := "the safeguard has a form that cannot be taken out"
	if node, replacement := r.remove(path, textOf); node != nil {
		replacement += strings.Repeat("\n", max(strings.Count(textOf(node), "\n")-strings.Count(replacement, "\n"), 0))
		edited = text[:file.Offset(node.Pos())] + replacement + text[file.Offset(node.End()):]
	}
	return edited
}

// overlay returns the setting under which the program lacks the safeguard.
func (r removal) overlay(s *workspace) (env []string) {
	replace := map[string]map[string]string{"Replace": {r.at.Filename: s.write("edited.go", r.edited())}}
	return []string{"GOFLAGS=-overlay=" + s.write("overlay.json", string(must(json.Marshal(replace))))}
}

type finding struct {
	File string
	Line int
}

func (r removal) findings(s *workspace, env []string) (map[finding]bool, error) {
	run := exec.Command(s.tool("sparseflow"), slices.Concat([]string{"check", "--format=json", "--rules=" + r.rule}, r.targets)...)
	run.Dir, run.Env = r.dir, slices.Concat(os.Environ(), thisToolchain, env)
	out, err := run.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == statusIncomplete {
		return nil, fmt.Errorf("%.200s", exit.Stderr)
	} else if err != nil && !ok {
		return nil, err
	}
	found := map[finding]bool{}
	for line := range strings.Lines(string(out)) {
		var f finding
		check(json.Unmarshal([]byte(line), &f))
		found[f] = true
	}
	return found, nil
}
