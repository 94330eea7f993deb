package flowtest

import (
	"context"
	"fmt"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/flow"
	"github.com/sparseflow/sparseflow/internal/frontend/source"
	"github.com/sparseflow/sparseflow/internal/testkit/interp"
	"github.com/sparseflow/sparseflow/internal/testkit/scenario"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/state"
)

// A Vocabulary is the Go source that [CheckStates] writes its programs with.
type Vocabulary struct {
	Decls string   // declarations for package main, without imports
	Type  string   // of a pointer to an object
	Make  string   // an expression that starts one, as its first result, and gives a nil error
	Calls []string // calls that move one whatever they return, with %s for the object
}

// StateCoverage counts the objects that the runs of [CheckStates] made.
type StateCoverage struct {
	Objects int
	Known   int // the analysis allowed no unknown state where the run left it
	Misused int
}

// CheckStates runs generated programs, and moves each real object as the protocol
// says. It fails the test if a function leaves one in a state that the analysis
// ruled out, and prints the program.
func CheckStates(t TB, protocol state.Protocol, words Vocabulary, options ...Option) (coverage StateCoverage) {
	t.Helper()
	for i := range programsToCheck(options) {
		seed := *seedFlag + i
		text := scenario.Source(scenario.Config{Vocabulary: scenario.Vocabulary(words)}, seed)
		if line, err := checkStates(text, protocol, &coverage); err != nil {
			assert.Fail(t, fmt.Sprintf("%v\n\n%s\nTo repeat it: go test -flowtest.programs=1 -flowtest.seed=%d", err, listing(text, line), seed))
			return coverage
		}
	}
	if coverage.Objects == 0 {
		assert.Fail(t, "the protocol starts no object at "+words.Make)
	}
	t.Logf("%d objects, of which %d ended in a known state and %d were misused", coverage.Objects, coverage.Known, coverage.Misused)
	return coverage
}

func checkStates(text string, protocol state.Protocol, coverage *StateCoverage) (line int, _ error) {
	pkg, err := source.Build(text)
	if err != nil {
		return 0, err
	}
	pkg.Source.Target = true
	report, err := state.Analyze(context.Background(), []*ir.Package{pkg}, protocol, state.Options{})
	if err != nil {
		return 0, err
	}
	m := &monitor{protocol: protocol, byValue: map[interp.Value]*object{}}
	if _, err := interp.Run(pkg, interp.Config{MaxSteps: maxSteps, Block: m.block, Call: m.call, Value: m.value}); err != nil {
		return 0, err
	}
	for _, o := range m.objects {
		var allowed []state.State
		for _, claim := range report.Objects {
			for _, end := range claim.Ends {
				if claim.Start == o.start && (end.At == *o.exit || end.At.Op() != ir.OpReturn || o.state == state.Broken) {
					allowed = append(allowed, end.State)
				}
			}
		}
		known := !slices.Contains(allowed, state.Unknown)
		if known && !slices.Contains(allowed, o.state) {
			return o.start.Position().Line, fmt.Errorf("a run that returns on line %d leaves this object %s, but the analysis allows only %q", o.exit.Position().Line, o.state, allowed)
		}
		coverage.Objects++
		coverage.Known += count(known)
		coverage.Misused += count(o.state == state.Broken)
	}
	return 0, nil
}

// An object is one that a run made.
type object struct {
	start ir.Instr  // the call in the subject that led to it
	exit  *ir.Instr // the return that this call of the subject took
	state state.State
}

// A monitor applies a protocol to the objects of a run. It shares no code with the engine.
type monitor struct {
	protocol state.Protocol
	objects  []*object
	byValue  map[interp.Value]*object

	site, outer ir.Instr // the latest call, and the latest in the subject
	callee      *ir.Func
	exit        *ir.Instr
}

func isSubject(fn *ir.Func) bool { return fn.Name() == "main."+scenario.Subject }

func (m *monitor) block(fn *ir.Func, from, to ir.BlockID) {
	if !isSubject(fn) {
		return
	}
	if from == ir.NoBlock {
		m.exit = new(ir.Instr)
	}
	*m.exit = fn.Instr(fn.Last(to))
}

func (m *monitor) call(site ir.Instr, callee *ir.Func) {
	m.site, m.callee = site, callee
	if isSubject(site.Func()) {
		m.outer = site
	}
}

func (m *monitor) value(in ir.Instr, v interp.Value) {
	if result, isResult := flow.ResultOf(in); isResult && result.Index == 0 {
		for _, move := range m.protocol.Moves(result.Call) {
			if move.Starts {
				m.byValue[v] = &object{m.outer, m.exit, move.To}
				if m.outer.Kind() == ir.KindTuple { // else a helper made it for itself
					m.objects = append(m.objects, m.byValue[v])
				}
			}
		}
	}
	if in.Op() != ir.OpParam || in.Func() != m.callee || in.Kind() != ir.KindPointer || m.byValue[v] == nil {
		return
	}
	call, _ := flow.CallOf(m.site)
	for _, move := range m.protocol.Moves(call) {
		if o := m.byValue[v]; !move.Starts && move.Object == state.Arg(in.Index()) && move.From == o.state {
			o.state = move.To
			break
		}
	}
}
