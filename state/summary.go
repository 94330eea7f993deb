package state

import (
	"encoding/json"
	"fmt"
	"go/types"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/guard"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/state/internal/access"
)

// A Summary says what a function does to the objects of one protocol: those that
// it is given, and those that it leaves to its caller. Package gob can encode it.
type Summary struct {
	answers []answer
	left    []outcome
	halts   bool // it never returns
}

type answer struct {
	State    State
	Holder   access.Place
	Outcomes []outcome
}

func (s *Summary) answer(state State, holders []access.Place) (_ []outcome, known bool) {
	at := slices.IndexFunc(s.answers, func(a answer) bool { return a.State == state && len(holders) == 1 && a.Holder == holders[0] })
	if at < 0 {
		return nil, false
	}
	return s.answers[at].Outcomes, true
}

func (s *Summary) String() string {
	return fmt.Sprintf("%d inputs, %d objects left to the caller", len(s.answers), len(s.left))
}

type stored struct {
	Answers []answer  `json:",omitempty"`
	Left    []outcome `json:",omitempty"`
	Halts   bool      `json:",omitempty"`
}

// MarshalBinary writes JSON, since gob would describe its types again for each summary.
func (s *Summary) MarshalBinary() ([]byte, error) {
	return json.Marshal(stored{s.answers, s.left, s.halts})
}

// UnmarshalBinary undoes [Summary.MarshalBinary].
func (s *Summary) UnmarshalBinary(data []byte) error {
	var read stored
	err := json.Unmarshal(data, &read)
	s.answers, s.left, s.halts = read.Answers, read.Left, read.Halts
	return err
}

// The limits on where a summary looks for objects in one parameter.
const (
	maxDerefs = 3
	maxPlaces = 256
)

// summarize asks in advance what callers would: about each object that the type of a parameter can lead to.
func (p *program) summarize(fn *ir.Func) *Summary {
	s := &Summary{left: p.startedBy(fn).left, halts: guard.FindHalts(fn, p.exits.NeverReturns, true).Always}
	typer, ok := p.protocol.(Typer)
	if !ok {
		return s
	}
	for in := range fn.Code(ir.Entry) {
		if in.Op() != ir.OpParam {
			continue
		}
		// Nearer places come first, so that the limit leaves out the far ones.
		queue := []typed{{access.Place{Root: access.Param, Index: int32(in.Index())}, in.Type()}}
		for i := 0; i < min(len(queue), maxPlaces); i++ {
			holder := queue[i].place.Then(access.Deref)
			for _, state := range typer.States(queue[i].typ) {
				s.answers = append(s.answers, answer{state, holder, p.ask(fn, state, []access.Place{holder})})
			}
			queue = append(queue, queue[i].parts(fn.Pkg.Types)...)
		}
	}
	return s
}

// typed is a value, and its type.
type typed struct {
	place access.Place
	typ   types.Type
}

// parts returns the fields that code of a package can name, and their addresses.
func (t typed) parts(pkg *types.Package) (parts []typed) {
	if pointer, ok := t.typ.Underlying().(*types.Pointer); ok {
		t = typed{t.place.Then(access.Deref), pointer.Elem()}
	}
	fields, ok := t.typ.Underlying().(*types.Struct)
	if !ok || t.place.Path.Derefs() >= maxDerefs {
		return nil
	}
	for field := range fields.Fields() {
		part := typed{t.place.Then(access.Step(field.Name())), field.Type()}
		if _, inline := field.Type().Underlying().(*types.Struct); inline {
			part = typed{part.place.Then(access.Address), types.NewPointer(field.Type())}
		}
		if field.Exported() || field.Pkg() == pkg {
			parts = append(parts, part)
		}
	}
	return parts
}
