package taint

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// One package at a time, the method behind an interface is seldom known. Such a
// call stays open in the summaries, and each importer matches it by its type
// against the methods of the packages that it imports.

// PackageSummary is what a package tells its importers about calls through
// interfaces. Its fields are exported only so that package gob can encode it.
type PackageSummary struct {
	Path    string
	Methods []methodSummary
	// Unmatched has the open calls that untrusted data reaches, and no known method fits.
	Unmatched []openCall
}

// AFact makes a summary a fact of package go/analysis.
func (*PackageSummary) AFact() {}

func (s *PackageSummary) String() string {
	return fmt.Sprintf("taint(%d methods, %d open calls)", len(s.Methods), len(s.Unmatched))
}

// method names a method of any type, be it one that importers cannot name.
type method struct {
	Signature string   // with its name
	Peers     []string // the names of all the methods of its type
}

type methodSummary struct {
	Method method
	Sinks  []summarySink
	Calls  []openCall
}

// An openCall says that data goes to an argument of a method of an interface.
type openCall struct {
	From   model.Place // in a function's summary
	Label  string      // of the source, if it is unmatched
	Method method
	To     model.Place
	Kinds  model.Kinds
	Trace  []Step
}

func methodOf(receiver types.Type, fn *types.Func) method {
	signature := fn.Name()
	for _, list := range []*types.Tuple{fn.Signature().Params(), fn.Signature().Results()} {
		signature += ";"
		for v := range list.Variables() {
			signature += types.TypeString(types.Unalias(v.Type()), nil) + ","
		}
	}
	return method{strings.ReplaceAll(signature, "interface{}", "any"), methodNames(receiver)}
}

func (m method) implements(abstract method) bool {
	return m.Signature == abstract.Signature && !slices.ContainsFunc(abstract.Peers, func(name string) bool { return !slices.Contains(m.Peers, name) })
}

// overlaps reports whether two places are parts of one argument that may meet.
func overlaps(a, b model.Place) bool {
	return a.Role == b.Role && a.Index == b.Index && (a.Fields == nil || b.Fields == nil || slices.Equal(a.Fields, b.Fields))
}

// leaveOpen describes each argument of a call whose method is not known.
func (p *program) leaveOpen(c *call, abstract method) {
	for k, arg := range c.args {
		p.ports(within(c.site, arg), model.Place{Index: k}, func(r region, to model.Place) {
			p.match(c, openCall{Method: abstract, To: to, Kinds: model.AllKinds}, p.read(nil, r, c.site))
		})
	}
}

// match sends data to the sinks of the imported methods that an open call may
// run, and of those that they call in turn.
func (p *program) match(c *call, first openCall, data []term) {
	seen := map[*openCall]bool{}
	for work := []openCall{first}; len(work) > 0 && len(data) > 0; work = work[1:] {
		open, isMatched := work[0], false
		for _, m := range p.importedMethods(open.Method) {
			isMatched = true
			for _, s := range m.Sinks {
				if overlaps(s.From, open.To) && open.Kinds&(1<<s.Kind) != 0 && s.Kind < len(p.models.Kinds) {
					p.addUse(use{at: c.site, kind: s.Kind, where: s.Where, call: c, after: slices.Concat(open.Trace, s.Trace)}, data...)
				}
			}
			for i, next := range m.Calls {
				if overlaps(next.From, open.To) && !seen[&m.Calls[i]] {
					seen[&m.Calls[i]] = true
					next.Kinds, next.Trace = next.Kinds&open.Kinds, slices.Concat(open.Trace, next.Trace)
					work = append(work, next)
				}
			}
		}
		p.addUse(use{at: c.site, open: &open, isMatched: isMatched, call: c, after: open.Trace}, data...)
	}
}

func (p *program) importedMethods(abstract method) []*methodSummary {
	if p.bySignature == nil {
		p.bySignature = map[string][]*methodSummary{}
		for _, pkg := range p.Packages {
			for i, m := range pkg.Methods {
				p.bySignature[m.Method.Signature] = append(p.bySignature[m.Method.Signature], &pkg.Methods[i])
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(p.bySignature[abstract.Signature]), func(m *methodSummary) bool { return !m.Method.implements(abstract) })
}

// matchInMain matches what the imports of a command left unmatched. It places
// each flow where the command first uses the package that has the source.
func (p *program) matchInMain() {
	unmatched := map[string][]openCall{}
	for _, pkg := range p.Packages {
		unmatched[pkg.Path] = pkg.Unmatched
	}
	for i := range pointer.InstanceID(len(p.instances)) {
		if p.instances[i].Func.Pkg.Types.Name() != "main" {
			continue
		}
		for in := range p.instances[i].Func.Instrs() {
			if in.Op() != ir.OpCall && in.Op() != ir.OpFunc || in.Object().Pkg() == nil {
				continue
			}
			fn, _ := in.Object().(*types.Func)
			c := &call{callee: p.callee(fn), site: site{Instance: i, Value: in.Value()}}
			for _, open := range unmatched[fn.Pkg().Path()] {
				wired := rule{at: c.site, step: "goes on to a value that this program supplies", label: open.Label, before: open.Trace}
				p.match(c, openCall{Method: open.Method, To: open.To, Kinds: open.Kinds}, []term{p.source(wired, open.Kinds)})
			}
			delete(unmatched, fn.Pkg().Path())
		}
	}
}

func (p *program) summarisePackage(actual *paths, summaries map[*types.Func]*Summary) *PackageSummary {
	s := &PackageSummary{Path: p.pkgs[len(p.pkgs)-1].Types.Path()}
	for _, fn := range slices.SortedFunc(maps.Keys(summaries), func(a, b *types.Func) int { return cmp.Compare(a.FullName(), b.FullName()) }) {
		if receiver := fn.Signature().Recv(); receiver != nil {
			s.Methods = append(s.Methods, methodSummary{methodOf(receiver.Type(), fn), summaries[fn].Sinks, summaries[fn].Calls})
		}
	}
	for _, u := range p.uses {
		n := p.graph.Node(u.data)
		if path := actual.to(n, marks(u.kinds())); u.open != nil && !u.isMatched && path != nil {
			moves, source := p.movesTo(u, path)
			s.Unmatched = addCall(s.Unmatched, openCall{
				Label: source.label, Method: u.open.Method, To: u.open.To, Kinds: actual.reached(n).harm() & u.kinds(),
				Trace: slices.Concat(source.before, p.steps(moves), u.after),
			})
		}
	}
	return s
}

// addCall keeps one trace for each argument and kind.
func addCall(calls []openCall, c openCall) []openCall {
	for _, old := range calls {
		if samePlace(old.From, c.From) && samePlace(old.To, c.To) && old.Method.implements(c.Method) && c.Method.implements(old.Method) {
			c.Kinds &^= old.Kinds
		}
	}
	if c.Kinds == 0 {
		return calls
	}
	return append(calls, c)
}
