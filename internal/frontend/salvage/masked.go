package salvage

import (
	"go/ast"
	"strings"
)

// Once it has reported one error, the type checker drops each whose message has
// the words "invalid type" or "invalid operand". It means to drop consequences,
// but a message also quotes the user's strings.

var (
	mask   = strings.NewReplacer("invalid type", "invalid~type", "invalid operand", "invalid~operand")
	unmask = strings.NewReplacer("invalid~type", "invalid type", "invalid~operand", "invalid operand")
)

// Unsuppressed returns the faults of files, of which check has found some. If
// a string may have hidden others, it runs check again with that disguised.
func Unsuppressed(files []*ast.File, found []Fault, check func() []Fault) []Fault {
	originals := map[*ast.BasicLit]string{}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && mask.Replace(literal.Value) != literal.Value {
				originals[literal], literal.Value = literal.Value, mask.Replace(literal.Value)
			}
		}
	}
	if len(originals) == 0 {
		return found
	}
	faults := check()
	for literal, value := range originals {
		literal.Value = value
	}
	for i := range faults {
		faults[i].Msg = unmask.Replace(faults[i].Msg)
	}
	return faults
}
