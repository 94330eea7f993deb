package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/constprop"
)

const thirtyLines = `package main

type account struct{ balance, limit int }

func (a *account) withdraw(amount int) bool {
	if amount > a.limit || amount > a.balance {
		return false
	}
	a.balance -= amount
	return true
}

func fee(premium bool) int {
	if premium {
		return 0
	}
	return 2
}

func main() {
	a := &account{balance: 100, limit: 40}
	charge, refused := fee(false), 0
	for amount := 10; amount < 60; amount += 10 {
		if !a.withdraw(amount + charge) {
			refused++
		}
	}
	left := a.balance
	println(left, charge, refused)
}
`

func init() {
	children["library"] = func(patterns []string) {
		ctx := context.Background()
		must(sparseflow.Analyze(ctx, must(sparseflow.Load(ctx, sparseflow.Config{}, patterns...)), constprop.Analysis{}, sparseflow.Options{}))
	}
}

// tour times every way of using the product, on a small input, on two that
// nothing was tuned on, and on a large one.
func tour(s *workspace) {
	const passes = "golang.org/x/tools/go/analysis/passes/..."
	targets := []string{s.write("thirty.go", thirtyLines), "encoding/xml", passes, "std"}
	header("", "A 30-line file", "`encoding/xml`", "The analyzers of `x/tools`", "`std`")
	measure := func(name string, inputs int, run func(target string) contender) {
		cells := []string{name, "", "", "", ""}
		for i, target := range targets[:inputs] {
			cells[i+1] = timeAndMemory(briefly(run(target)))
		}
		row(cells...)
	}

	measure("`go list`", 4, func(target string) contender { return process("", "go", "list", target) })
	for _, command := range [][]string{
		{"const", "--scope=func"}, {"const"}, {"const", "--format=source"}, {"sign"}, {"interval"}, {"taint"}, {"check"},
		{"pointsto"}, {"callgraph"}, {"compare"}, {"opt"}, {"dump", "--stage=ssa"},
	} {
		name := fmt.Sprint(command)
		measure("`"+name[1:len(name)-1]+"`", 4, func(target string) contender { return s.sparseflow(append(command, target)...) })
	}
	measure("`report`", 3, func(target string) contender {
		return s.sparseflow("report", "-o", filepath.Join(s.dir, "report.html"), target)
	})
	measure("`explain`", 2, func(target string) contender { return s.sparseflow("explain", s.firstFact(target)) })
	measure("`verify --short`, which runs the tests", 2, func(target string) contender { return s.sparseflow("verify", "--short", target) })
	measure("`Load` and `Analyze`", 4, func(target string) contender { return child("library", target) })

	vet := func(target string) contender {
		return process("", "go", "vet", "-vettool="+s.tool("sparseflow-vet"), target)
	}
	measure("`go vet`, first run on compiled code", 4, func(target string) contender {
		vet(target)()        // compiles the target and its tests, as any vet tool needs
		return func() cost { // to the build cache, a tool with another build id is a new tool
			tool := filepath.Join(s.dir, "fresh-vet")
			build := exec.Command("go", "build", "-o", tool, fmt.Sprint("-ldflags=-buildid=", time.Now().UnixNano()), "./cmd/sparseflow-vet")
			build.Dir = ".."
			check(build.Run())
			return process("", "go", "vet", "-vettool="+tool, target)()
		}
	})
	measure("`go vet`, again", 4, vet)
}

// briefly is race for what is quick, and a single run for what is not.
func briefly(run contender) cost {
	if c := run(); c.wall > 300*time.Millisecond {
		return c
	}
	return race(run)[0]
}

// firstFact returns the position of some read in target.
func (s *workspace) firstFact(target string) string {
	var record struct {
		Kind, File string
		Line, Col  int
	}
	records := json.NewDecoder(bytes.NewReader(must(exec.Command(s.tool("sparseflow"), "const", "--format=json", target).Output())))
	for record.Kind != "value" {
		check(records.Decode(&record))
	}
	return fmt.Sprintf("%s:%d:%d", record.File, record.Line, record.Col)
}
