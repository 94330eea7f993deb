// Command bench measures sparseflow beside its peers, and prints the tables of
// docs/performance.md.
//
//	go run .               every suite but the last three
//	go run . const solve   the named ones
//	go run . real          four real programs, which takes long
//	go run . removal       what is reported when a safeguard is taken out of them
//	go run . -checkouts=DIR vulnerabilities   real flaws, before and after their fixes
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

var runs = flag.Int("runs", 5, "measurements of each contender, of which the median counts")

// A suite prints one table.
type suite struct {
	name string
	run  func(*workspace)
}

var suites = []suite{
	{"const", wholeProcess},
	{"program", programScope},
	{"report", reportPage},
	{"ssa", syntaxToSSA},
	{"irtext", parsingAgainstLoading},
	{"solve", solveAlone},
	{"analyses", analysesAgainstConstants},
	{"huge", hugeFunctions},
	{"dominators", dominators},
	{"dense", sparseAgainstDense},
	{"growth", growth},
	{"callgraph", callGraphs},
	{"rewrite", rewriting},
	{"bounds", boundsAgainstCompiler},
	{"taint", taintAgainstGosec},
	{"tour", tour},
	{"real", realPrograms},
	{"removal", removeSafeguards},
	{"vulnerabilities", scoreVulnerabilities},
}

// onRequest are the suites that run only when they are named.
var onRequest = []string{"real", "removal", "vulnerabilities"}

// children are the peers that need a process of their own. This program runs
// itself as "bench child NAME ARGS...".
var children = map[string]func(args []string){
	"load":     func(args []string) { loadSyntax(args...) },
	"ssa":      func(args []string) { buildPeerSSA(loadSyntax(args...)) },
	"pipeline": peerPipeline,
}

// workspace holds what the suites share.
type workspace struct {
	dir string // for scratch files
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.Arg(0) == "child" {
		children[flag.Arg(1)](flag.Args()[2:])
		return
	}
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(suites, func(s suite) bool { return s.name == name }) {
			log.Fatalf("no suite %q", name)
		}
	}

	s := &workspace{dir: must(os.MkdirTemp("", "sparseflow-bench"))}
	defer func() { check(os.RemoveAll(s.dir)) }()
	fmt.Printf("%s %s/%s, %d cores, median of %d unless a table says otherwise\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), *runs)
	for _, suite := range suites {
		if flag.NArg() == 0 && !slices.Contains(onRequest, suite.name) || slices.Contains(flag.Args(), suite.name) {
			fmt.Printf("\n## %s\n", suite.name)
			suite.run(s)
		}
	}
}

// tool builds a command of the checkout, once, and returns its path.
func (s *workspace) tool(name string) string {
	path := filepath.Join(s.dir, name)
	if _, err := os.Stat(path); err != nil {
		build := exec.Command("go", "build", "-o", path, "./cmd/"+name)
		build.Dir, build.Stderr = "..", os.Stderr
		check(build.Run())
	}
	return path
}

// sparseflow returns a contender that runs the command.
func (s *workspace) sparseflow(args ...string) contender {
	return process("", s.tool("sparseflow"), args...)
}

// child returns a contender that runs one of the children.
func child(args ...string) contender {
	return process("", must(os.Executable()), append([]string{"child"}, args...)...)
}

// write makes a scratch file and returns its path.
func (s *workspace) write(name, text string) string {
	path := filepath.Join(s.dir, name)
	check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func header(cells ...string) {
	fmt.Println()
	row(cells...)
	row(slices.Repeat([]string{"---"}, len(cells))...)
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
