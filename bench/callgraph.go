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
	row("Caller-callee pairs reachable from `main` and the initialisers", strconv.Itoa(ours), strconv.Itoa(peers), "", ratio(peers, ours))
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
	typeArgs := regexp.MustCompile(`\[[^$]*\]`)
	name := func(fn *ssa.Function) string {
		if origin := fn.Origin(); origin != nil {
			fn = origin
		}
		if fn.Pkg != nil && fn.Pkg.Pkg.Name() == "main" && fn.Name() == "main" {
			return "main.main"
		} else if fn.Synthetic == "package initializer" {
			return fn.String() + "$vars"
		}
		return typeArgs.ReplaceAllString(fn.String(), "")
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

// reachablePairs runs a command that prints call edges as JSON, and counts them.
func reachablePairs(cmd *exec.Cmd) (pairs int) {
	callees := map[string]map[string]bool{}
	var queue []string
	for decoder := json.NewDecoder(bytes.NewReader(must(cmd.Output()))); decoder.More(); {
		var pair callPair
		check(decoder.Decode(&pair))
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
			pairs++
		}
		delete(callees, queue[i])
	}
	return pairs
}
