package model

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"
)

// A Choice says which findings a project wants.
type Choice struct {
	// Rules names the only rules or groups to run, if any, and Skip those to leave out.
	Rules, Skip []RuleName
	// Inputs are those that it distrusts, besides requests and archives.
	Inputs Inputs

	excluded []exclusion
}

// A RuleName is that of a rule or of a group. Package check knows which exist.
type RuleName struct {
	Origin Origin
	Text   string
}

// An exclusion is a pattern for the paths that lead from dir.
type exclusion struct{ dir, glob string }

// Excludes reports whether the file with this absolute name should have no findings.
func (c Choice) Excludes(file string) bool {
	return slices.ContainsFunc(c.excluded, func(e exclusion) bool {
		name, err := filepath.Rel(e.dir, file)
		return err == nil && doublestar.MatchUnvalidated(e.glob, filepath.ToSlash(name))
	})
}

func (c Choice) clipped() Choice {
	return Choice{slices.Clip(c.Rules), slices.Clip(c.Skip), c.Inputs, slices.Clip(c.excluded)}
}

func (r *reader) ruleNames(to *[]RuleName) func(*yaml.Node) {
	return each(r.scalar(func(n *yaml.Node) {
		*to = append(*to, RuleName{Origin{File: r.origin.File, Line: n.Line}, n.Value})
	}))
}

// exclusion reads a pattern much as Git reads a line of .gitignore: a bare name
// matches at any depth, and a directory stands for all that it holds.
func (r *reader) exclusion(n *yaml.Node) {
	dir, err := filepath.Abs(filepath.Dir(r.origin.File))
	if err != nil {
		r.fail(n, "%v", err)
	}
	if n.Value == "" || n.Value[0] == '!' || strings.Contains(n.Value, `\`) || !doublestar.ValidatePattern(n.Value) {
		r.fail(n, `bad path %q: write names between "/", with "*" for part of a name and "**" for any directories`, n.Value)
		return
	}
	glob := path.Join(".", strings.TrimSuffix(n.Value, "/..."))
	if !strings.Contains(strings.TrimSuffix(n.Value, "/"), "/") {
		glob = path.Join("**", glob)
	}
	r.set.Choice.excluded = append(r.set.Choice.excluded, exclusion{dir, glob}, exclusion{dir, path.Join(glob, "**")})
}
