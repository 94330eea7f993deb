package main

// This file scores taint on real vulnerabilities. Each has two checkouts. The one
// before its fix should give a finding at the known place, and the one after a
// correct fix should not.

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	checkouts     = flag.String("checkouts", "", "vulnerabilities: the `folder` that holds ID/before and ID/after")
	chosenBatches = flag.String("batches", "", "vulnerabilities: score only these `batches`")
	chosenIDs     = flag.String("ids", "", "vulnerabilities: score only these `reports`")
	prebuilt      = flag.String("binary", "", "vulnerabilities: the sparseflow `command` to score, in place of the checkout's")
	withGosec     = flag.Bool("gosec", false, "vulnerabilities: run gosec too")
)

func scoreVulnerabilities(s *workspace) {
	if *checkouts == "" {
		log.Fatal("vulnerabilities: -checkouts must name the folder of checkouts")
	}
	chosen := must(parseVulnerabilities(vulnerabilityTable))
	chosen = narrow(chosen, *chosenBatches, func(v vulnerability) string { return v.batch })
	chosen = narrow(chosen, *chosenIDs, func(v vulnerability) string { return v.id })
	var program string
	if *prebuilt == "" {
		program = s.tool("sparseflow")
	} else {
		program = must(filepath.Abs(*prebuilt))
	}
	titles := []string{"By default", "With the sources"}
	scanners := []scanner{taintScanner(program, false), taintScanner(program, true)}
	if *withGosec {
		titles = append(titles, "gosec "+gosecVersion)
		scanners = append(scanners, gosecScanner(must(installGosec())))
	}

	c := corpus{folder: must(filepath.EvalSymlinks(must(filepath.Abs(*checkouts)))), scratch: s.dir}
	batches := map[string][][]score{} // by batch, scanner and row
	header(append([]string{"Report", "Batch", "Kind", "Sources", "Fix"}, titles...)...)
	for _, v := range chosen {
		if batches[v.batch] == nil {
			batches[v.batch] = make([][]score, len(scanners))
		}
		cells := []string{v.id, v.batch, v.kind, v.sources, v.fix}
		for i, result := range c.score(v, scanners) {
			cells = append(cells, result.String())
			batches[v.batch][i] = append(batches[v.batch][i], result)
		}
		row(cells...)
	}

	header("Batch", "Tool", "Found", "Of those with a correct fix, believed", "Not loaded")
	for _, batch := range slices.Sorted(maps.Keys(batches)) {
		for i, scores := range batches[batch] {
			row(append([]string{batch, titles[i]}, totals(scores)...)...)
		}
	}
}

// narrow keeps the rows whose key a flag lists, or all if it is empty.
func narrow(all []vulnerability, keys string, key func(vulnerability) string) []vulnerability {
	if keys == "" {
		return all
	}
	groups := map[string][]vulnerability{}
	for _, v := range all {
		groups[key(v)] = append(groups[key(v)], v)
	}
	return slices.Concat(choose(groups, keys)...)
}

// A sighting is what a scanner made of the known place in one checkout.
type sighting int

const (
	notLoaded sighting = iota // no finding, from a run that failed or left code out
	silent
	reported
)

// A score is one scanner on one row. Only if it was found is there a run after the fix.
type score struct {
	before, after sighting
	fixIsRight    bool
}

func (s score) String() string {
	switch {
	case s.before == notLoaded:
		return "**not loaded**"
	case s.before == silent:
		return "**missed**"
	case s.after == notLoaded:
		return "found, **fix not loaded**"
	case s.fixIsRight && s.after == silent:
		return "found, believed"
	case s.fixIsRight:
		return "found, **not believed**"
	case s.after == silent:
		return "found, gone"
	}
	return "found, stays"
}

// totals returns the cells for a batch. Silence after a fix counts only where
// there was a finding before it.
func totals(scores []score) []string {
	var found, right, believed, failed int
	for _, s := range scores {
		if s.before == notLoaded || s.before == reported && s.after == notLoaded {
			failed++
		}
		if s.before != reported {
			continue
		}
		found++
		if s.fixIsRight {
			right++
			if s.after == silent {
				believed++
			}
		}
	}
	return []string{fmt.Sprint(found, " of ", len(scores)), fmt.Sprint(believed, " of ", right), fmt.Sprint(failed)}
}

// A corpus is a folder of checkouts, which are analysed and never run.
type corpus struct{ folder, scratch string }

// score runs each scanner on a row, and the same command only once.
func (c corpus) score(v vulnerability, scanners []scanner) []score {
	scores := make([]score, len(scanners))
	before, after := filepath.Join(c.folder, v.id, "before", v.module), filepath.Join(c.folder, v.id, "after", v.module)
	if err := v.checkLandmarks(before, after); err != nil {
		log.Printf("%s: %v", v.id, err)
		return scores
	}
	for i, tool := range scanners {
		if i > 0 && slices.Equal(tool.command(v), scanners[i-1].command(v)) {
			scores[i] = scores[i-1]
			continue
		}
		scores[i] = score{before: c.scan(v, tool, before), fixIsRight: v.fix == "right"}
		if scores[i].before == reported {
			scores[i].after = c.scan(v, tool, after)
		}
	}
	return scores
}

func (c corpus) scan(v vulnerability, tool scanner, dir string) sighting {
	j := job{
		Dir: dir, Args: tool.command(v), Env: thisToolchain,
		Stdout: filepath.Join(c.scratch, "findings"), Timeout: *timeout, MaxMemory: *maxMemory << 20,
	}
	e := j.run()
	alarms, complete := tool.read(dir, must(os.ReadFile(j.Stdout)), e)
	if !complete {
		log.Printf("%s: %s: %s\n%.600s", dir, strings.Join(j.Args, " "), cmp.Or(e.Failure, "incomplete"), e.Stderr)
	}
	sink, via := linesOf(v.sink, dir), linesOf(v.via, dir)
	for _, a := range alarms {
		onTheWay := v.via == nil || a.Trace == nil || slices.ContainsFunc(a.Trace, func(step sourceLine) bool { return slices.Contains(via, step) })
		if onTheWay && slices.Contains(sink, a.sourceLine) {
			return reported
		}
	}
	if !complete {
		return notLoaded
	}
	return silent
}
