package tool

import (
	"bytes"
	"encoding/gob"
	"go/types"
	"sync"

	"github.com/sparseflow/sparseflow/internal/plain"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/lattice"
)

// summaries takes the facts about the results or the parameters of exported
// functions from one package to the next. A fact that cannot be stored stays behind.
type summaries[T any] struct {
	store   kit.Store
	lattice lattice.Lattice[T]
	format  func(T, ir.Kind) string

	mu       sync.Mutex
	imported map[*types.Func]map[int]T
}

func newSummaries[T any](store kit.Store, l lattice.Lattice[T], format func(T, ir.Kind) string) *summaries[T] {
	return &summaries[T]{store: store, lattice: l, format: format, imported: map[*types.Func]map[int]T{}}
}

// A place is a result or a parameter, with its fact.
type place[T any] struct {
	index int
	kind  ir.Kind
	fact  T
}

// stored is a place as it travels. Its text guards against a fact that is an index
// into some table of the process that found it.
type stored struct {
	Index int
	Kind  ir.Kind
	Fact  plain.Data
	Text  string
}

func (s *summaries[T]) export(fn *ir.Func, places []place[T]) error {
	if fn.Role != ir.Declared || !fn.Object.Exported() || fn.Sig.TypeParams().Len()+fn.Sig.RecvTypeParams().Len() > 0 {
		return nil
	}
	var all []stored
	for _, p := range places {
		if data, isPlain := plain.Encode(p.fact); isPlain && !s.lattice.Equal(p.fact, s.lattice.Top()) {
			all = append(all, stored{p.index, p.kind, data, s.format(p.fact, p.kind)})
		}
	}
	if len(all) == 0 {
		return nil
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(all); err != nil {
		return err
	}
	s.store.SetFunc(fn.Object, encoded.Bytes())
	return nil
}

// of returns the fact about a place of the function that a call names, if that is in another package.
func (s *summaries[T]) of(call ir.Instr, index int) (fact T, known bool) {
	if call.Op() != ir.OpCall || call.Object().Pkg() == call.Func().Pkg.Types {
		return fact, false
	}
	callee := call.Object().(*types.Func)
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, read := s.imported[callee]; !read {
		s.imported[callee] = s.read(callee)
	}
	fact, known = s.imported[callee][index]
	return fact, known
}

func (s *summaries[T]) read(fn *types.Func) map[int]T {
	var all []stored
	if encoded := s.store.Func(fn); encoded == nil || gob.NewDecoder(bytes.NewReader(encoded)).Decode(&all) != nil {
		return nil
	}
	facts := map[int]T{}
	for _, p := range all {
		if fact := plain.Decode[T](p.Fact); s.format(fact, p.Kind) == p.Text {
			facts[p.Index] = fact
		}
	}
	return facts
}
