package output

import (
	"cmp"
	"fmt"
	"go/token"
	"io"
	"slices"

	"github.com/sparseflow/sparseflow/internal/frontend/position"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

type callRecord struct {
	Kind   string `json:"kind"`
	Caller string `json:"caller"`
	Callee string `json:"callee"`
	location
	Dynamic bool   `json:"dynamic,omitempty"` // through an interface or a function value
	Mode    string `json:"mode,omitempty"`    // "go" or "defer"
}

// callSite is a call in the source, with the names of its callees.
type callSite struct {
	at      token.Position
	call    ir.Instr
	caller  string
	callees []string
}

// Calls writes a call graph as "text", "json" or "dot", in order of position.
// Errors are left to w, which is buffered.
func Calls(w io.Writer, format string, edges []pointer.Edge) {
	sites := callSites(edges)
	if format == "dot" {
		callsDOT(w, sites)
		return
	}
	encoder := JSONLines(w)
	for _, s := range sites {
		record := callRecord{"call", s.caller, "", locationOf(s.at),
			s.call.Op() != ir.OpCall, [...]string{ir.Go: "go", ir.Defer: "defer"}[s.call.Mode()]}
		if format == "json" {
			for _, record.Callee = range s.callees {
				_ = encoder.Encode(&record)
			}
			continue
		}
		lead := Path(s.at.String()) + ": " + s.caller + " -> "
		for _, callee := range s.callees {
			fmt.Fprint(w, lead, callee, "\n")
		}
	}
}

// callSites groups edges by call. A call is one, though several builds have it.
func callSites(edges []pointer.Edge) []*callSite {
	names := map[pointer.Callee]string{}
	name := func(c pointer.Callee) string {
		if names[c] == "" {
			names[c] = c.Name()
		}
		return names[c]
	}
	var sites []*callSite
	for i, e := range edges {
		if i == 0 || e.Site != edges[i-1].Site {
			caller := pointer.Callee{Func: e.Site.Func(), Object: e.Site.Func().Object}
			sites = append(sites, &callSite{at: e.Site.Position(), call: e.Site, caller: name(caller)})
		}
		last := sites[len(sites)-1]
		last.callees = append(last.callees, name(e.Callee))
	}
	compare := func(a, b *callSite) int {
		return cmp.Or(position.Compare(a.at, b.at), cmp.Compare(a.caller, b.caller), cmp.Compare(a.call.Value(), b.call.Value()))
	}
	slices.SortFunc(sites, compare)
	distinct := sites[:0]
	for _, s := range sites {
		if n := len(distinct); n > 0 && compare(distinct[n-1], s) == 0 {
			distinct[n-1].callees = append(distinct[n-1].callees, s.callees...)
		} else {
			distinct = append(distinct, s)
		}
	}
	for _, s := range distinct {
		slices.Sort(s.callees)
		s.callees = slices.Compact(s.callees)
	}
	return distinct
}

// callsDOT draws each pair of functions once, dashed if its first call is dynamic.
func callsDOT(w io.Writer, sites []*callSite) {
	fmt.Fprint(w, DOTOpening, "\trankdir=LR\n")
	drawn := map[[2]string]bool{}
	for _, s := range sites {
		style := ""
		if s.call.Op() != ir.OpCall {
			style = " [style=dashed]"
		}
		for _, callee := range s.callees {
			if pair := [2]string{s.caller, callee}; !drawn[pair] {
				drawn[pair] = true
				fmt.Fprintf(w, "\t%s -> %s%s\n", dotString(s.caller), dotString(callee), style)
			}
		}
	}
	fmt.Fprint(w, DOTClosing)
}
