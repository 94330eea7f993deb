package taint

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
)

// This file says what the variables of a route can hold. It goes by their names, in
// all the routes that the targets spell out: "/files/{name}" gives one segment.

// routers matches the functions that give a variable. Those of ServeMux and echo are
// left out: the one unescapes each segment, and the other lets a last variable take
// the rest of the path.
var routers = regexp.MustCompile(`^github\.com/(gorilla/mux\.Vars|go-chi/chi(/v\d+)?\.(URLParam|URLParamFromCtx|Context\.URLParam)|` +
	`gin-gonic/gin\.(Context\.Param|Params\.ByName)|julienschmidt/httprouter\.Params\.ByName|gofiber/fiber(/v\d+)?\.(Default)?Ctx\.Params)$|` +
	`^gopkg\.in/macaron\.v1\.Context\.Params$`)

var routeVariable = regexp.MustCompile(`\{(\w+)(?::((?:[^{}]|\{[^{}]*\})+)|(\.\.\.))?\}|/([:*])(\w+)(?:\(([^()]+)\))?`)

const oneSegment = "[^/]+"

type routes struct {
	variables  map[string][]string // the expressions that each may match
	skipsClean bool
}

func findRoutes(pkgs []*ir.Package) routes {
	r := routes{variables: map[string][]string{}}
	for _, pkg := range pkgs {
		for i := 0; pkg.Source.Target && i < len(pkg.Funcs); i++ {
			for in := range pkg.Funcs[i].Instrs() {
				r.add(in)
			}
		}
	}
	return r
}

func (r *routes) add(in ir.Instr) {
	if in.Op() == ir.OpCall && (in.Object().Name() == "SkipClean" || in.Object().Name() == "UseEncodedPath") {
		r.skipsClean = true
	}
	if in.Op() != ir.OpConst || !strings.HasPrefix(in.Const().Text, "/") {
		return
	}
	for _, match := range routeVariable.FindAllStringSubmatch(in.Const().Text, -1) {
		name, expr := match[1]+match[5], match[2]+match[6]
		if match[3] != "" || match[4] == "*" {
			expr = ".*"
		} else if expr == "" {
			expr = oneSegment
		}
		if !slices.Contains(r.variables[name], expr) {
			r.variables[name] = append(r.variables[name], expr)
		}
	}
}

// narrowVariable describes a call or a lookup that may give the variable of a route.
func (a *analysis) narrowVariable(s *label.Site) {
	call, names := s.Instr(), []label.Value(nil)
	if call.Op() == ir.OpLookup {
		call, names = s.Operand(0).Origin(), []label.Value{s.Operand(1)}
	}
	if !s.Instr().Func().Pkg.Source.Target { // a dependency is described once, for all programs
		return
	}
	if call.Op() != ir.OpCall && call.Op() != ir.OpInvoke || !a.callee(call.Object().(*types.Func).Origin()).givesVariable {
		return
	}
	if names == nil {
		names, _ = s.Args()
	}
	for _, name := range names {
		c, _ := name.Constant()
		if patterns := a.routes().variables[strings.TrimPrefix(c.Text, ":")]; patterns != nil {
			if call.Object().Pkg().Name() == "macaron" && slices.Contains(patterns, oneSegment) { // it unescapes a segment
				return
			}
			rule := label.Rule{Name: matched, Text: "^(?:" + strings.Join(patterns, "|") + ")$"}
			rule.Bits = uint64(truth(s.Instr().Op() == ir.OpLookup && !a.routes().skipsClean)) // gorilla's mux
			s.After(func() {
				s.Getter()
				s.Result(0).Put(s.Apply(rule, "", s.Result(0).Fact()))
			})
			return
		}
	}
}
