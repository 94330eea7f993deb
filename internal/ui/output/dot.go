package output

import (
	"bytes"
	"fmt"
	"strings"
)

// Graphviz gives a meaning to backslashes and to HTML entities in a label.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\l`)

// dotString quotes text for Graphviz. Each line that ends in a newline is set flush left.
func dotString(text string) string { return `"` + dotEscaper.Replace(text) + `"` }

// What goes around the clusters that [Stage.DOT] writes.
const (
	DOTOpening = "digraph {\n\tnode [shape=box fontname=monospace]\n\tedge [fontname=monospace]\n"
	DOTClosing = "}\n"
)

// A cluster writes the picture of one function.
type cluster struct {
	out *bytes.Buffer
	id  string // tells its nodes from those of other functions
}

func (c cluster) node(name, label string) {
	fmt.Fprintf(c.out, "\t\t%s [label=%s]\n", dotString(c.id+" "+name), dotString(label))
}

func (c cluster) edge(from, to, attributes string) {
	fmt.Fprintf(c.out, "\t\t%s -> %s [%s]\n", dotString(c.id+" "+from), dotString(c.id+" "+to), attributes)
}
