package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed vulnerabilities.tsv
var vulnerabilityTable string

// A vulnerability is a row of the table, whose header explains the columns.
type vulnerability struct {
	id, batch, kind       string
	module, tags, sources string
	packages              []string
	sink, via             []landmark
	fix                   string
}

// parseVulnerabilities reads the table, less its comments and its row of titles.
func parseVulnerabilities(table string) ([]vulnerability, error) {
	var all []vulnerability
	var titles []string
	for i, line := range strings.Split(strings.ReplaceAll(table, "\r\n", "\n"), "\n") {
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		cells := strings.Split(line, "\t")
		if titles == nil {
			titles = cells
			continue
		}
		if len(cells) != len(titles) {
			return nil, fmt.Errorf("line %d has %d columns, not %d", i+1, len(cells), len(titles))
		}
		cell := map[string]string{}
		for column, title := range titles {
			cell[title] = cells[column]
		}
		v := vulnerability{
			id: cell["id"], batch: cell["batch"], kind: cell["kind"],
			module: cell["module"], tags: cell["tags"], sources: cell["sources"], packages: strings.Fields(cell["packages"]),
			sink: parseLandmarks(cell["sink"]), via: parseLandmarks(cell["via"]), fix: cell["fix"],
		}
		switch {
		case gosecRules[v.kind] == "":
			return nil, fmt.Errorf("line %d: unknown kind %q", i+1, v.kind)
		case !slices.Contains([]string{"right", "incomplete", "unsure"}, v.fix):
			return nil, fmt.Errorf("line %d: unknown verdict %q on the fix", i+1, v.fix)
		case len(v.packages) == 0 || len(v.sink) == 0:
			return nil, fmt.Errorf("line %d lacks its packages or its sink", i+1)
		}
		all = append(all, v)
	}
	return all, nil
}

// A landmark is the lines of a function that hold some text, or all of them. It
// names no line number, so it serves both before and after a fix.
type landmark struct{ file, function, text string }

// parseLandmarks reads a list such as "a.go:Open | b/c.go:Server.get:os.Open(".
func parseLandmarks(list string) (landmarks []landmark) {
	if list == "" {
		return nil
	}
	for item := range strings.SplitSeq(list, " | ") {
		file, rest, _ := strings.Cut(item, ":")
		function, text, _ := strings.Cut(rest, ":")
		landmarks = append(landmarks, landmark{file, function, text})
	}
	return landmarks
}

// A sourceLine has a file name that is relative to the module, with slashes.
type sourceLine struct {
	File string
	Line int
}

// lines finds the landmark in a module. A fix may have removed it.
func (p landmark) lines(dir string) (found []sourceLine) {
	text, err := os.ReadFile(filepath.Join(dir, p.file))
	if err != nil {
		return nil
	}
	fset, rows := token.NewFileSet(), strings.Split(string(text), "\n")
	file, _ := parser.ParseFile(fset, p.file, text, parser.SkipObjectResolution) // the tool reports syntax errors
	for _, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || declaredName(fn) != p.function {
			continue
		}
		for line := fset.PositionFor(fn.Pos(), false).Line; line <= fset.PositionFor(fn.End(), false).Line; line++ {
			if strings.Contains(rows[line-1], p.text) {
				found = append(found, sourceLine{p.file, line})
			}
		}
	}
	return found
}

// declaredName is F for a function, and T.F for a method of T, *T or T[P].
func declaredName(fn *ast.FuncDecl) string {
	if fn.Recv.NumFields() == 0 {
		return fn.Name.Name
	}
	receiver, _, _ := strings.Cut(types.ExprString(fn.Recv.List[0].Type), "[")
	return strings.TrimPrefix(receiver, "*") + "." + fn.Name.Name
}

func linesOf(landmarks []landmark, dir string) (found []sourceLine) {
	for _, p := range landmarks {
		found = append(found, p.lines(dir)...)
	}
	return found
}

// checkLandmarks guards against a misspelt landmark, which would pass for a believed fix.
func (v vulnerability) checkLandmarks(before, after string) error {
	for _, p := range slices.Concat(v.sink, v.via) {
		if len(p.lines(before))+len(p.lines(after)) == 0 {
			return fmt.Errorf("neither checkout has %s in %s of %s", cmp.Or(p.text, "any line"), p.function, p.file)
		}
	}
	return nil
}
