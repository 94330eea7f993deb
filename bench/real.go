package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	chosenPrograms = flag.String("programs", "miniflux,etcd,caddy,tailscale", "real, removal: the `programs` to analyse")
	chosenTools    = flag.String("tools", "const,check,released-const,released-check,staticcheck,nilaway", "real: the `tools` to run")
	timeout        = flag.Duration("timeout", 10*time.Minute, "real, vulnerabilities: when to stop a tool")
	maxMemory      = flag.Int64("memory", 12<<10, "real, vulnerabilities: the `MiB` above which to stop a tool")
)

// realPrograms runs each tool on each program, first with an empty cache and
// then after an edit.
func realPrograms(s *workspace) {
	programs, tools := choose(modules, *chosenPrograms), choose(analysers, *chosenTools)
	for _, m := range programs {
		dir := m.checkOut(s)
		trials := make([]trial, len(tools))
		for i, tool := range tools {
			trials[i] = newTrial(s, tool, m, dir)
		}
		runAll := func() (results []result) {
			compile(dir)
			for _, t := range trials {
				results = append(results, t.run())
			}
			return results
		}
		first := runAll()
		edited := editCommonPackage(dir)
		again := runAll()

		fmt.Printf("\n`%s` %s, single runs. The edit is in %s.\n", m.path, m.version, edited)
		header("Tool", "First run", "After the edit", "Findings")
		for i, tool := range tools {
			findings := first[i].findings
			if again[i].findings != findings && again[i].findings != "" {
				findings = strings.TrimPrefix(findings+"; after the edit, "+again[i].findings, "; ")
			}
			row(tool.title, first[i].summary, again[i].summary, findings)
		}
	}
}

// choose returns what a flag names, in its order.
func choose[T any](all map[string]T, names string) (chosen []T) {
	for name := range strings.SplitSeq(names, ",") {
		item, known := all[name]
		if !known {
			log.Fatalf("%q is not one of %s", name, strings.Join(slices.Sorted(maps.Keys(all)), ", "))
		}
		chosen = append(chosen, item)
	}
	return chosen
}

// A trial is one tool on one program, with a cache of its own.
type trial struct {
	job
	count    func(output []byte) (tally, error)
	isOurs   bool
	notBuilt error
}

// statusIncomplete is how sparseflow says that it could not analyse everything.
const statusIncomplete = 2

func newTrial(s *workspace, tool analyser, m module, dir string) trial {
	program, err := tool.build(s)
	scratch := must(os.MkdirTemp(s.dir, "trial"))
	cache := must(os.MkdirTemp(scratch, "cache"))
	return trial{job{
		Dir: dir, Args: slices.Concat([]string{program}, tool.flags(m), []string{"./..."}),
		Env:    append([]string{"SPARSEFLOW_CACHE=" + cache, "STATICCHECK_CACHE=" + cache}, thisToolchain...),
		Stdout: filepath.Join(scratch, "output"), Timeout: *timeout, MaxMemory: *maxMemory << 20,
	}, tool.count, tool.isOurs, err}
}

// result is the cells of one run. One that failed has no findings.
type result struct{ summary, findings string }

func (t trial) run() result {
	if t.notBuilt != nil {
		log.Print(t.notBuilt)
		return result{summary: "could not be built"}
	}
	return t.judge(t.measure())
}

func (t trial) judge(e ending) result {
	summary := fmt.Sprintf("%s (%s CPU), %s", duration(e.Wall), duration(e.CPU), mebibytes(e.Memory))
	found, err := t.count(must(os.ReadFile(t.Stdout)))
	switch {
	case t.isOurs && e.Status == statusIncomplete && len(found) > 0: // with none, it may not have started
		log.Printf("%s: incomplete\n%.2000s", strings.Join(t.Args, " "), e.Stderr)
		return result{"**incomplete**: " + summary, found.String()}
	case e.Failure != "":
	case err != nil:
		e.Failure = err.Error()
	case e.Status != 0 && len(found) == 0: // status 1 is also how a peer says that it could not start
		e.Failure = fmt.Sprint("exit status ", e.Status)
	default:
		return result{summary, found.String()}
	}
	log.Printf("%s: %s\n%.2000s", strings.Join(t.Args, " "), e.Failure, e.Stderr)
	return result{summary: "**" + e.Failure + "**: " + summary}
}
