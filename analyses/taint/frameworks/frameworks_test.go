package frameworks

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/analyses/taint/internal/marked"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
)

func TestFrameworks(t *testing.T) {
	dirs, err := fs.Glob(os.DirFS("."), "testdata/*")
	require.NoError(t, err)
	for i := range dirs {
		dirs[i] = "./" + dirs[i] + "/..."
	}
	prog, err := sparseflow.Load(t.Context(), sparseflow.Config{}, dirs...)
	require.NoError(t, err)
	analyze := func(t *testing.T, pkgs []*ir.Package, opts taint.Options) *taint.Result {
		result, err := taint.Analyze(t.Context(), pkgs, opts)
		require.NoError(t, err)
		return result
	}

	// A directory that is named after an input has findings only with that input.
	for _, pkg := range prog.Packages {
		name, only := filepath.Base(pkg.Source.Dir), []*ir.Package{pkg}
		t.Run(name, func(t *testing.T) {
			var opts taint.Options
			if opts.Sources.Set(name) == nil {
				assert.Empty(t, analyze(t, only, taint.Options{}).Findings)
			}
			if name != "filesconnect" { // generated code, without a sink
				marked.Check(t, only, analyze(t, only, opts).Findings)
			}
		})
	}

	// Read as a user's file, a model has its names and places checked.
	t.Run("names", func(t *testing.T) {
		files, err := filepath.Glob("../builtin/libraries/*.yaml")
		require.NoError(t, err)
		require.NotEmpty(t, files)
		models, lines := taint.Models{}, map[string][]string{}
		for _, name := range files {
			data := spelledOut(t, name)
			lines[name] = strings.Split(string(data), "\n")
			models, err = models.With(name, data)
			require.NoError(t, err)
		}
		for _, at := range analyze(t, prog.Packages, taint.Options{Models: models, Sources: model.AllInputs}).Unmatched {
			if line := lines[at.Filename][at.Line-1]; !formerPath.MatchString(line) {
				t.Errorf("%s: nothing matches %s", at.Filename, strings.TrimSpace(line))
			}
		}
	})
}

// formerPath matches what only the first version of beego has, which this module does not require.
var formerPath = regexp.MustCompile(`github.com/astaxie/|/orm\.Ormer\.`)

var braces = regexp.MustCompile(`\{[^}]*\}`)

// spelledOut returns a file of models in which each choice between braces has a line
// of its own. So every word must match something, though not with every other.
func spelledOut(t *testing.T, file string) []byte {
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	var root yaml.Node
	require.NoError(t, yaml.Unmarshal(data, &root))
	var visit func(n *yaml.Node)
	visit = func(n *yaml.Node) {
		n.Style &^= yaml.FlowStyle
		for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
			if slices.Contains([]string{"function", "field", "type", "conversion", "plain-writer", "put", "get"}, n.Content[i].Value) {
				n.Content[i+1] = choicesOf(n.Content[i+1])
			}
		}
		for _, child := range n.Content {
			visit(child)
		}
	}
	visit(&root)
	data, err = yaml.Marshal(&root)
	require.NoError(t, err)
	return data
}

// choicesOf returns a list of some names, and of each with one of its choices made.
func choicesOf(names *yaml.Node) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode, Content: slices.Clone(names.Content)}
	if names.Kind == yaml.ScalarNode {
		list.Content = []*yaml.Node{names}
	}
	for _, name := range list.Content {
		for _, at := range braces.FindAllStringIndex(name.Value, -1) {
			for choice := range strings.SplitSeq(name.Value[at[0]+1:at[1]-1], ",") {
				list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name.Value[:at[0]] + choice + name.Value[at[1]:]})
			}
		}
	}
	return list
}
