package summary

import (
	"maps"
	"slices"

	"github.com/sparseflow/sparseflow/internal/engine/sketch"
)

// An Archive has what the importers of some packages need of them, in a form that
// package gob can encode. It stands alone: it includes what they need of their own imports.
type Archive struct {
	Summaries []Archived
	// Bodies has an entry for each function that a caller may come to. It has
	// operations only if the function has questions.
	Bodies []*sketch.Body
	Types  []*sketch.Type
	Frozen []sketch.Key
	Roots  []int32 // the summaries that write to the world without any importer's help
}

// An Archived summary refers to the others by their index.
type Archived struct {
	Summary  Summary
	General  bool    // it rests on no answers
	Nodes    []int32 // the callee of each call, in order
	Callees  []int32
	Indirect []bool
}

// Archive stores the summaries of some functions, and of all that they mention.
// Each note is stored as the function says.
func (p *Program) Archive(exported []sketch.Key, store func(*sketch.Note) *sketch.Note) *Archive {
	a := &archiver{Program: p, store: store, indices: map[*Summary]int32{}, kept: map[sketch.Key]bool{}, keptTypes: map[sketch.Key]bool{}}
	for _, key := range exported {
		a.keep(key)
	}
	for _, root := range p.Roots {
		if root.Shares {
			a.out.Roots = append(a.out.Roots, a.index(root))
		}
	}
	for i := 0; i < len(a.order); i++ {
		a.out.Summaries = append(a.out.Summaries, a.archive(a.order[i]))
	}
	a.out.Frozen = slices.Sorted(maps.Keys(p.frozen))
	return &a.out
}

type archiver struct {
	*Program
	store           func(*sketch.Note) *sketch.Note
	out             Archive
	order           []*Summary
	indices         map[*Summary]int32
	kept, keptTypes map[sketch.Key]bool
}

func (a *archiver) index(s *Summary) int32 {
	i, known := a.indices[s]
	if !known {
		i = int32(len(a.order))
		a.indices[s], a.order = i, append(a.order, s)
	}
	return i
}

// keep stores a function, or the methods of a type.
func (a *archiver) keep(key sketch.Key) {
	if t := a.types[key]; t != nil && !a.keptTypes[key] {
		a.keptTypes[key], a.out.Types = true, append(a.out.Types, t)
		for _, m := range t.Methods {
			a.keep(m.Func)
		}
	}
	body := a.bodies[key]
	if body == nil || a.kept[key] {
		return
	}
	a.kept[key] = true
	general := a.general(body)
	a.index(general)
	stored := &sketch.Body{Key: key, Name: body.Name, Params: body.Params, Entry: body.Entry, Role: sketch.Synthetic}
	a.out.Bodies = append(a.out.Bodies, stored)
	a.keep(body.Entry)
	if general.Questions == nil || body.Ops == nil {
		return
	}
	stored.Regs, stored.Constants, stored.Blocks, stored.Uses, stored.Ops = body.Regs, body.Constants, body.Blocks, body.Uses, slices.Clone(body.Ops)
	for i := range stored.Ops {
		op := &stored.Ops[i]
		op.Note = a.store(op.Note)
		if op.Code == sketch.Call || op.Code == sketch.Func || op.Code == sketch.Box {
			a.keep(op.Key)
		}
	}
}

// general returns the summary of a body that rests on no answers.
func (p *Program) general(body *sketch.Body) *Summary {
	if p.summaries[instance{fn: body.Key}] == nil {
		t := p.newTask()
		t.summariseAll([]*sketch.Body{body})
		p.accept(t.done)
	}
	return p.summaries[instance{fn: body.Key}]
}

func (a *archiver) archive(s *Summary) Archived {
	out := Archived{Summary: *s, General: a.summaries[instance{fn: s.Func}] == s}
	out.Summary.Nodes, out.Summary.Callees = slices.Clone(s.Nodes), nil
	for i := range out.Summary.Nodes {
		n := &out.Summary.Nodes[i]
		if n.Kind == CallNode {
			out.Nodes = append(out.Nodes, a.index(n.Callee))
		}
		n.Note, n.Callee = a.store(n.Note), nil
	}
	for _, c := range s.Callees {
		if c.Shares {
			out.Callees, out.Indirect = append(out.Callees, a.index(c.Summary)), append(out.Indirect, c.Indirect)
		}
	}
	for _, shape := range []*Shape{&s.Shape, s.Shared} {
		for i := 0; shape != nil && i < len(shape.Values); i++ {
			for _, x := range shape.Values[i].Atoms {
				if x.kind() == funcAtom || x.kind() == typeAtom {
					a.keep(x.key())
				}
			}
		}
	}
	return out
}

// Import adds an archive, which it does not change.
func (p *Program) Import(archive *Archive) {
	summaries := make([]Summary, len(archive.Summaries))
	for i, stored := range archive.Summaries {
		s := &summaries[i]
		*s = stored.Summary
		s.Nodes = slices.Clone(s.Nodes)
		calls := stored.Nodes
		for id := range s.Nodes {
			if n := &s.Nodes[id]; n.Kind == CallNode {
				n.Callee, calls = &summaries[calls[0]], calls[1:]
			}
		}
		for k, callee := range stored.Callees {
			s.Callees = append(s.Callees, Callee{&summaries[callee], stored.Indirect[k]})
		}
		if key := (instance{fn: s.Func}); stored.General && p.summaries[key] == nil {
			p.summaries[key] = s
		}
	}
	p.Add(&sketch.Unit{Bodies: archive.Bodies, Types: archive.Types, Frozen: archive.Frozen}, true)
	for _, body := range archive.Bodies {
		delete(p.changed, body.Key)
	}
	for _, i := range archive.Roots {
		if root := &summaries[i]; !p.importedRoots[root.Func] {
			p.importedRoots[root.Func], p.imported = true, append(p.imported, root)
		}
	}
}
