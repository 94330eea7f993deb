package output

import (
	"cmp"
	"fmt"
	"go/token"
	"io"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/internal/frontend/position"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/pointer"
)

type pointsToRecord struct {
	Kind string `json:"kind"`
	location
	Name    string   `json:"name"`
	Targets []target `json:"targets"`
}

// target is a location, as the source spells it.
type target struct {
	Kind   string `json:"kind"`
	Object string `json:"object"`
	Path   string `json:"path,omitempty"`
	location
	Escaped bool `json:"escaped,omitempty"`
}

func (t target) String() string {
	if t.File == "" {
		return t.Object + t.Path
	}
	return fmt.Sprintf("%s%s (%s:%d:%d)", t.Object, t.Path, t.File, t.Line, t.Col)
}

// pointerRead is a read of a variable, in all instances and builds.
type pointerRead struct {
	at   token.Position
	read ir.Instr
	sets []pointer.Set
}

type pointsTo struct {
	*pointer.Result
	targets map[pointer.Loc]target
}

// PointsTo writes the targets of each pointer-like variable that funcs read, as
// "text", "json" or "dot", in order of position. Errors are left to w, which is buffered.
func PointsTo(w io.Writer, format string, r *pointer.Result, funcs []*ir.Func) {
	p := pointsTo{r, map[pointer.Loc]target{}}
	reads := p.reads(funcs)
	if format == "dot" {
		p.draw(w, reads)
		return
	}
	encoder := JSONLines(w)
	for _, read := range reads {
		name, targets := read.read.VarName(), p.describeAll(read.sets)
		if format == "json" {
			_ = encoder.Encode(&pointsToRecord{"pointsto", locationOf(read.at), name, targets})
			continue
		}
		var names []string
		for _, t := range targets {
			names = append(names, t.String())
		}
		fmt.Fprintf(w, "%s: %s -> %s\n", Path(read.at.String()), name, cmp.Or(strings.Join(names, ", "), "nothing"))
	}
}

func (p pointsTo) reads(funcs []*ir.Func) []*pointerRead {
	var reads []*pointerRead
	byPos := map[token.Pos]*pointerRead{}
	for _, fn := range funcs {
		for in := range fn.Instrs() {
			if !in.IsRead() {
				continue
			}
			for _, i := range p.InstancesOf(fn) {
				if !p.Layout(i, in.Value()).Kind.IsNilable() {
					continue
				}
				read := byPos[in.Pos()]
				if read == nil {
					read = &pointerRead{at: in.Position(), read: in}
					byPos[in.Pos()], reads = read, append(reads, read)
				}
				read.sets = append(read.sets, p.PointsTo(i, in.Value()))
			}
		}
	}
	slices.SortStableFunc(reads, func(a, b *pointerRead) int { return position.Compare(a.at, b.at) })
	return reads
}

func (p pointsTo) describe(l pointer.Loc) target {
	t, known := p.targets[l]
	if !known {
		o, at := &p.Objects()[p.ObjectOf(l)], p.Position(p.ObjectOf(l))
		t = target{o.Kind.String(), o.String(), p.Path(l), locationOf(at), l != pointer.Outside && p.Escaped(l)}
		p.targets[l] = t
	}
	return t
}

func (p pointsTo) describeAll(sets []pointer.Set) []target {
	targets := []target{}
	for _, set := range sets {
		for _, l := range p.Locs(set) {
			targets = append(targets, p.describe(l))
		}
	}
	slices.SortFunc(targets, func(a, b target) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Col-b.Col, cmp.Compare(a.Object, b.Object), cmp.Compare(a.Path, b.Path))
	})
	return slices.Compact(targets)
}

// draw shows the variables as ellipses, and as boxes all that they lead to. An
// edge between boxes bears the path of the field that holds the pointer.
func (p pointsTo) draw(w io.Writer, reads []*pointerRead) {
	drawn := map[string]bool{}
	line := func(format, from, to, label string) {
		if text := fmt.Sprintf(format, dotString(from), dotString(to), dotString(label)); !drawn[text] {
			drawn[text] = true
			fmt.Fprintf(w, "\t%s\n", text)
		}
	}
	var queue []pointer.Loc
	queued := map[pointer.Loc]bool{pointer.Outside: true}
	arrows := func(from, label string, set pointer.Set) {
		for _, l := range p.Locs(set) {
			line("%s -> %s [label=%s]", from, p.describe(l).String(), label)
			if !queued[l] {
				queued[l], queue = true, append(queue, l)
			}
		}
	}

	fmt.Fprint(w, DOTOpening, "\trankdir=LR\n")
	for _, read := range reads {
		name := read.read.VarName()
		variable := read.read.Func().Name() + " " + name
		line("%s [shape=ellipse tooltip=%s label=%s]", variable, variable, name)
		for _, set := range read.sets {
			arrows(variable, "", set)
		}
	}
	for i := 0; i < len(queue); i++ {
		l := queue[i]
		for _, leaf := range p.LayoutAt(l).Leaves {
			arrows(p.describe(l).String(), strings.TrimPrefix(p.Path(l+leaf.Offset), p.Path(l)), p.Contents(l+leaf.Offset))
		}
	}
	fmt.Fprint(w, DOTClosing)
}
