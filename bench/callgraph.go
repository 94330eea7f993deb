package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/tools/go/callgraph/vta"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
)

func init() {
	children["vta"] = func(args []string) { peerCallGraph(args, io.Discard) }
	children["vta-print"] = func(args []string) { peerCallGraph(args, os.Stdout) }
}

// callGraphs compares whole processes. The peer is spared printing while it is timed.
func callGraphs(s *workspace) {
	const target = "cmd/go"
	args := []string{"callgraph", "--deps", "--format=json", target}
	c := race(s.sparseflow(args...), child("vta", target))
	header("`callgraph --deps "+target+"`", "Ours", "`go/ssa` and VTA", "Faster", "Smaller")
	row(append([]string{"Whole process"}, versus(c[0], c[1])...)...)

	ours := reachablePairs(exec.Command(s.tool("sparseflow"), args...))
	peers := reachablePairs(exec.Command(must(os.Executable()), "child", "vta-print", target))
	row("Caller-callee pairs reachable from `main` and the initialisers", strconv.Itoa(len(ours)), strconv.Itoa(len(peers)), "", ratio(len(peers), len(ours)))
	row("Of those, not in the other graph", strconv.Itoa(countMissing(ours, peers)), strconv.Itoa(countMissing(peers, ours)), "", "")
}

func countMissing(pairs, from map[callPair]bool) (missing int) {
	for pair := range pairs {
		if !from[pair] {
			missing++
		}
	}
	return missing
}

type callPair struct{ Caller, Callee string }

func peerCallGraph(patterns []string, w io.Writer) {
	program, _ := ssautil.AllPackages(loadSyntax(patterns...), ssa.InstantiateGenerics)
	program.Build()
	graph := vta.CallGraph(ssautil.AllFunctions(program), nil)
	if w == io.Discard {
		return
	}
	// Our graph has no wrappers, and one node for all instances of a generic function.
	graph.DeleteSyntheticNodes()
	// It also spells initialisers and commands in its own way, and has one name for all of a package's init functions.
	ordinal := regexp.MustCompile(`#\d+`)
	name := func(fn *ssa.Function) string {
		if origin := fn.Origin(); origin != nil {
			fn = origin
		}
		name := strings.Replace(fn.String(), ".init$", ".init$vars$", 1)
		if fn.Synthetic == "package initializer" {
			name += "$vars"
		}
		if fn.Pkg != nil && fn.Pkg.Pkg.Name() == "main" {
			name = strings.Replace(name, fn.Pkg.Pkg.Path(), "main", 1)
		}
		return ordinal.ReplaceAllString(name, "")
	}
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	for _, node := range graph.Nodes {
		for _, edge := range node.Out {
			if edge.Callee.Func.Synthetic != "package initializer" {
				check(encoder.Encode(callPair{name(node.Func), name(edge.Callee.Func)}))
			}
		}
	}
	check(out.Flush())
}

// reachablePairs runs a command that prints call edges as JSON. Our callee
// "outside" is no function, and VTA has nothing like it.
func reachablePairs(cmd *exec.Cmd) map[callPair]bool {
	pairs, typeArgs := map[callPair]bool{}, regexp.MustCompile(`\[[^$]*\]`)
	callees := map[string]map[string]bool{}
	var queue []string
	for decoder := json.NewDecoder(bytes.NewReader(must(cmd.Output()))); decoder.More(); {
		var pair callPair
		check(decoder.Decode(&pair))
		if pair.Callee == "outside" {
			continue
		}
		pair = callPair{typeArgs.ReplaceAllString(pair.Caller, ""), typeArgs.ReplaceAllString(pair.Callee, "")}
		if callees[pair.Caller] == nil {
			callees[pair.Caller] = map[string]bool{}
			if pair.Caller == "main.main" || strings.HasSuffix(pair.Caller, ".init$vars") {
				queue = append(queue, pair.Caller)
			}
		}
		callees[pair.Caller][pair.Callee] = true
	}
	for i := 0; i < len(queue); i++ {
		for callee := range callees[queue[i]] {
			queue = append(queue, callee)
			pairs[callPair{queue[i], callee}] = true
		}
		delete(callees, queue[i])
	}
	return pairs
}
