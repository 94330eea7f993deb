package output

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/sparseflow/sparseflow/graph"
	"github.com/sparseflow/sparseflow/ir"
)

// A Stage is a view of a function on its way to a solver.
type Stage string

// The stages. IR and SSA differ in the form of the function that they are given.
const (
	IR     Stage = "ir"
	DFS    Stage = "dfs"
	Dom    Stage = "dom"
	SSA    Stage = "ssa"
	DefUse Stage = "defuse"
)

// Text writes the stage of the functions as a program, or as a table for each.
func (s Stage) Text(out *bytes.Buffer, funcs []*ir.Func) {
	if s != IR && s != SSA {
		for _, fn := range funcs {
			s.table(out, fn)
		}
		return
	}
	chosen := map[*ir.Func]bool{}
	for _, fn := range funcs {
		chosen[fn] = true
	}
	for i, fn := range funcs {
		if i == 0 || fn.Pkg != funcs[i-1].Pkg {
			out.Write(fn.Pkg.Listing(func(fn *ir.Func) bool { return chosen[fn] }))
			out.WriteByte('\n')
		}
	}
}

func (s Stage) table(out *bytes.Buffer, fn *ir.Func) {
	defer out.WriteByte('\n')
	fmt.Fprintf(out, "func %s\n", fn.Name())
	switch s {
	case DFS:
		Table(out, dfsRows(fn))
	case Dom:
		Table(out, domRows(fn))
	default:
		uses := usesOf(fn)
		for in := range code(fn) {
			fmt.Fprintf(out, "    %s\n", in)
			if users := uses[in.Value()]; len(users) > 0 {
				fmt.Fprintf(out, "        -> %s\n", strings.Join(userNames(users), ", "))
			}
		}
	}
}

// DOT writes the stage of each function as a cluster of a Graphviz graph.
func (s Stage) DOT(out *bytes.Buffer, funcs []*ir.Func) {
	for _, fn := range funcs {
		s.cluster(out, fn)
	}
}

func (s Stage) cluster(out *bytes.Buffer, fn *ir.Func) {
	// Names repeat: init, _, and those in main packages.
	c := cluster{out, fmt.Sprintf("%s@%d", fn.Name(), fn.Pos)}
	fmt.Fprintf(out, "\tsubgraph %s {\n\t\tlabel=%s\n", dotString("cluster "+c.id), dotString(fn.Name()))
	switch s {
	case DFS:
		c.dfs(fn)
	case Dom:
		c.dom(fn)
	case DefUse:
		c.defUse(fn)
	default:
		c.blocks(fn)
	}
	out.WriteString("\t}\n")
}

// Table writes rows in aligned columns.
func Table(out *bytes.Buffer, rows [][]string) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush() // a buffer takes everything
}

func (c cluster) blocks(fn *ir.Func) {
	for b := range fn.Blocks() {
		var label strings.Builder
		fmt.Fprintf(&label, "%s:\n", b)
		for in := range fn.Code(b) {
			fmt.Fprintf(&label, "  %s\n", in)
		}
		c.node(b.String(), label.String())
		for i, succ := range fn.Succs(b) {
			attributes := ""
			if fn.Instr(fn.Last(b)).Op() == ir.OpIf {
				attributes = [...]string{"label=true", "label=false"}[i]
			}
			c.edge(b.String(), succ.String(), attributes)
		}
	}
}

func dfsRows(fn *ir.Func) [][]string {
	var dfs graph.DFS[ir.BlockID]
	dfs.Compute(fn, ir.Entry)
	rows := [][]string{{"number", "block", "parent", "edges"}}
	for number, b := range dfs.Preorder() {
		parent := "-"
		if number > 0 {
			parent = dfs.Node(dfs.Parent(number)).String()
		}
		var edges []string
		for i, succ := range fn.Succs(b) {
			edges = append(edges, fmt.Sprintf("%s %s", succ, dfs.Class(fn, b, i)))
		}
		rows = append(rows, []string{strconv.Itoa(number), b.String(), parent, cmp.Or(strings.Join(edges, ", "), "-")})
	}
	return rows
}

func (c cluster) dfs(fn *ir.Func) {
	styles := [...]string{graph.Tree: "style=bold", graph.Forward: "style=dashed color=blue", graph.Back: "style=dashed color=red", graph.Cross: "style=dotted"}
	var dfs graph.DFS[ir.BlockID]
	dfs.Compute(fn, ir.Entry)
	for number, b := range dfs.Preorder() {
		c.node(b.String(), fmt.Sprintf("%s #%d", b, number))
		for i, succ := range fn.Succs(b) {
			class := dfs.Class(fn, b, i)
			c.edge(b.String(), succ.String(), fmt.Sprintf("label=%s %s", class, styles[class]))
		}
	}
}

func dominance(fn *ir.Func) (*graph.Dominators[ir.BlockID], func(ir.BlockID) []ir.BlockID) {
	var dom graph.Dominators[ir.BlockID]
	var frontier graph.Frontier[ir.BlockID]
	dom.Compute(fn, ir.Entry)
	frontier.Reset(fn, &dom)
	return &dom, func(b ir.BlockID) []ir.BlockID { return slices.Sorted(slices.Values(frontier.Of(b))) }
}

func domRows(fn *ir.Func) [][]string {
	dom, frontier := dominance(fn)
	var post graph.PostDominators[ir.BlockID]
	post.Compute(fn)
	names := func(blocks ...ir.BlockID) string {
		var list []string
		for _, b := range blocks {
			if b != graph.None && b != post.Exit() {
				list = append(list, b.String())
			}
		}
		return cmp.Or(strings.Join(list, " "), "-")
	}
	rows := [][]string{{"block", "idom", "ipdom", "frontier"}}
	for b := range fn.Blocks() {
		rows = append(rows, []string{b.String(), names(dom.Idom(b)), names(post.Ipdom(b)), names(frontier(b)...)})
	}
	return rows
}

func (c cluster) dom(fn *ir.Func) {
	dom, frontier := dominance(fn)
	for _, b := range dom.Preorder() {
		c.node(b.String(), b.String())
		for _, child := range dom.Children(b) {
			c.edge(b.String(), child.String(), "style=bold")
		}
		for _, join := range frontier(b) {
			c.edge(b.String(), join.String(), "label=frontier style=dashed color=blue constraint=false")
		}
	}
}

// code yields the instructions of fn in the order of its listing.
func code(fn *ir.Func) iter.Seq[ir.Instr] {
	return func(yield func(ir.Instr) bool) {
		for b := range fn.Blocks() {
			for in := range fn.Code(b) {
				if !yield(in) {
					return
				}
			}
		}
	}
}

func usesOf(fn *ir.Func) [][]ir.Instr {
	uses := make([][]ir.Instr, fn.NumValues())
	for in := range code(fn) {
		for _, arg := range in.Args() {
			uses[arg] = append(uses[arg], in)
		}
	}
	return uses
}

// userNames names an instruction that has no value by its operation and block.
func userNames(users []ir.Instr) []string {
	names := make([]string, len(users))
	for i, in := range users {
		names[i] = in.Name()
		if in.Kind() == ir.KindVoid {
			names[i] = fmt.Sprintf("%s in %s", in.Op(), in.Block())
		}
	}
	return names
}

func (c cluster) defUse(fn *ir.Func) {
	uses := usesOf(fn)
	for in := range code(fn) {
		if len(in.Args())+len(uses[in.Value()]) > 0 {
			c.node(in.Name(), in.String())
		}
		for _, user := range uses[in.Value()] {
			c.edge(in.Name(), user.Name(), "")
		}
	}
}
