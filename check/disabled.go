package check

import (
	"go/ast"
	"regexp"
	"sort"
)

// A variable is a name within a top-level declaration.
type variable struct {
	decl ast.Node
	name string
}

var assignment = regexp.MustCompile(`(?m)^(?://)?\s*(\w+) \+?= `)

// disabledAssignments returns the variables with an assignment that has been
// taken out of service: commented out, or followed by a panic. The code that
// waits for such a value is dead on purpose.
func disabledAssignments(file *ast.File) map[variable]bool {
	disabled := map[variable]bool{}
	for _, group := range file.Comments {
		i := sort.Search(len(file.Decls), func(i int) bool { return file.Decls[i].End() > group.Pos() })
		if i == len(file.Decls) || group.Pos() < file.Decls[i].Pos() {
			continue
		}
		for _, comment := range group.List {
			for _, match := range assignment.FindAllStringSubmatch(comment.Text, -1) {
				disabled[variable{file.Decls[i], match[1]}] = true
			}
		}
	}
	for _, decl := range file.Decls {
		for n := range ast.Preorder(decl) {
			if branch, ok := n.(*ast.IfStmt); ok {
				otherwise, _ := branch.Else.(*ast.BlockStmt)
				for _, name := range append(assignedBeforePanic(branch.Body), assignedBeforePanic(otherwise)...) {
					disabled[variable{decl, name}] = true
				}
			}
		}
	}
	return disabled
}

func assignedBeforePanic(block *ast.BlockStmt) []string {
	if block == nil || len(block.List) == 0 || !mentions(block.List[len(block.List)-1], "panic") {
		return nil
	}
	return assigned(block.List)
}
