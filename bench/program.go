package main

import (
	"bytes"
	"context"
	"os/exec"
	"strconv"
	"time"

	"github.com/sparseflow/sparseflow"
)

// programScope measures what following memory and calls costs, and what it finds.
func programScope(s *workspace) {
	header("`const --format=json std`", "Whole process", "Constants", "Unreachable ranges")
	byFunc := []string{"const", "--scope=func", "--format=json", "std"}
	whole := []string{"const", "--scope=program", "--format=json", "std"}
	c := race(s.sparseflow(byFunc...), s.sparseflow(whole...))
	for i, args := range [][]string{byFunc, whole} {
		out := must(exec.Command(s.tool("sparseflow"), args...).Output())
		count := func(kind string) string { return strconv.Itoa(bytes.Count(out, []byte(`{"kind":"`+kind+`"`))) }
		row("`"+args[1]+"`", timeAndMemory(c[i]), count("value"), count("unreachable"))
	}
	row("Ratio", ratio(c[1].wall, c[0].wall)+", "+ratio(c[1].memory, c[0].memory), "", "")

	header("`const --deps`", "Instructions", "Whole process", "For a million instructions")
	for _, target := range []string{"cmd/gofmt", "cmd/link", "cmd/go", "cmd/compile"} {
		c, size := race(s.sparseflow("const", "--deps", target))[0], instructions(target)
		row("`"+target+"`", strconv.Itoa(size), timeAndMemory(c), duration(c.wall*1e6/time.Duration(size)))
	}
}

// instructions returns the size of a command with its dependencies.
func instructions(target string) (n int) {
	for _, pkg := range must(sparseflow.Load(context.Background(), sparseflow.Config{Deps: true}, target)).Packages {
		for _, fn := range pkg.Funcs {
			n += fn.NumValues()
		}
	}
	return n
}
