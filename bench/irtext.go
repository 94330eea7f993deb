package main

import (
	"context"
	"go/token"
	"runtime"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/irtext"
)

// parsingAgainstLoading takes std to SSA form in this process: from Go, and from
// each of its listings. The go command's own time is left out, which favours Go.
func parsingAgainstLoading(*workspace) {
	load := func(config sparseflow.Config) []*ir.Package {
		return must(sparseflow.Load(context.Background(), config, "std")).Packages
	}
	parsing := func(config sparseflow.Config) (contender, int64) {
		var texts [][]byte
		size := 0
		for _, pkg := range load(config) {
			texts = append(texts, pkg.Listing(nil))
			size += len(texts[len(texts)-1])
		}
		return timed(func() {
			var pkgs []*ir.Package
			fset := token.NewFileSet()
			for _, text := range texts {
				pkgs = append(pkgs, must(irtext.Parse(fset, "std.ir", text))...)
			}
			runtime.KeepAlive(pkgs)
		}), int64(size)
	}
	early, earlySize := parsing(sparseflow.Config{NoSSA: true})
	late, lateSize := parsing(sparseflow.Config{})
	c := race(timed(func() { load(sparseflow.Config{}) }), early, late)
	header("`std` to SSA form, from", "Text", "CPU time", "Against Go")
	row("Go", "", duration(c[0].cpu), "")
	row("`dump --stage=ir`", mebibytes(earlySize), duration(c[1].cpu), ratio(c[0].cpu, c[1].cpu))
	row("`dump --stage=ssa`", mebibytes(lateSize), duration(c[2].cpu), ratio(c[0].cpu, c[2].cpu))
}
