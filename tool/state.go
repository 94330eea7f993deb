package tool

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"go/types"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/explain"
	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/state"
)

// An Ending is one way in which a function is done with an object. A rule is not
// asked about one that is doubtful. Its finding lies at the call that leaves the
// object [state.Broken], or else at the one that starts it.
type Ending struct {
	state.End
	Object state.Object
}

// State returns the tool of a protocol. Without rules it has one, "misuse", for
// the calls that leave an object [state.Broken].
//
// Under go vet, an object is followed into a function of another package only if
// the protocol is a [state.Typer].
func State[P state.Protocol](name, summary string, protocol P, rules ...Rule[Ending]) Tool {
	if len(rules) == 0 {
		rules = []Rule[Ending]{{Name: "misuse", Summary: "A call is made on an object in the wrong state", Find: func(e Ending) string {
			if e.State != state.Broken {
				return ""
			}
			return "this call misuses an object"
		}}}
	}
	k, rules := newKit(name, summary, protocol, rules)
	s := states{protocol, rules}
	k.Explains = "Show how the objects that pass a line end up, and by which steps"
	k.Find, k.Explain, k.Report = s.find, s.explain, reportOnConstants
	k.Lacks["compare"] = name + " is a state analysis, which has only one solver"
	k.Lacks["verify"] = name + " is a state analysis, whose states no probe can see: flowtest.CheckStates checks it against runs"
	return Tool{kit.Hold(k)}
}

type states struct {
	protocol state.Protocol
	rules    []Rule[Ending]
}

func (s states) find(ctx context.Context, prog *sparseflow.Program, opts sparseflow.Options, store kit.Store) (found []check.Finding, _ error) {
	var errs []error
	engine := state.Options{Models: opts.Models, Summarize: store != nil}
	if store != nil {
		imported := map[*types.Func]*state.Summary{}
		engine.Imported = func(fn *types.Func) *state.Summary {
			if encoded := store.Func(fn); encoded != nil && imported[fn] == nil {
				imported[fn] = new(state.Summary)
				errs = append(errs, imported[fn].UnmarshalBinary(encoded))
			}
			return imported[fn]
		}
	}
	report, err := state.Analyze(ctx, prog.Packages, s.protocol, engine)
	for _, object := range report.Objects {
		for _, end := range object.Ends {
			if !end.Doubtful {
				found = append(found, apply(s.rules, Ending{end, object}, Ending{end, object}.finding)...)
			}
		}
	}
	for fn, summary := range report.Summaries {
		encoded, err := summary.MarshalBinary()
		if errs = append(errs, err); err == nil {
			store.SetFunc(fn, encoded)
		}
	}
	return found, errlist.Join(append(errs, err)...)
}

func (e Ending) finding() check.Finding {
	var trace []check.Place
	for _, step := range e.Trace {
		if step.Position.IsValid() {
			trace = append(trace, check.Place{Position: step.Position, Func: step.Func, Message: step.Message})
		}
	}
	if e.State == state.Broken {
		return findingAt(e.At, trace)
	}
	return findingAt(e.Object.Start, trace)
}

func (s states) explain(ctx context.Context, prog *sparseflow.Program, opts sparseflow.Options, at token.Position) ([]*explain.Step, error) {
	report, failures := state.Analyze(ctx, prog.Packages, s.protocol, state.Options{Models: opts.Models})
	var traces [][]check.Place
	for _, object := range report.Objects {
		for _, end := range object.Ends {
			last := findingAt(end.At, nil).Place
			last.Message = fmt.Sprintf("the object ends up %s", cmp.Or(end.State, "in an unknown state"))
			if end.Doubtful {
				last.Message += ", on a doubtful way"
			}
			traces = append(traces, append(Ending{end, object}.finding().Trace, last))
		}
	}
	steps, err := kit.Passing(prog, traces, at, "nothing happens to an object on that line")
	return steps, errlist.Join(failures, err)
}
