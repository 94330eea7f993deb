package pointer_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sparseflow/sparseflow/internal/frontend/load"
	"github.com/sparseflow/sparseflow/internal/testkit/marks"
	"github.com/sparseflow/sparseflow/internal/testkit/release"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/model"
	"github.com/sparseflow/sparseflow/pointer"
)

// A mark says exactly what holds on its line, over all instances:
//
//	println(p)  // pointsto: x, s.f!   the targets of the operand; "!" if escaped
//	f()         // calls: main.g       the callees of the line's dynamic calls
//	f()         // writes: x           its effect, with "+outside" if it calls there; reads too
//	func f() {  // entered: outside    or "called back", "inside" or "never"
var verbs = []string{"pointsto", "calls", "reads", "writes", "entered"}

// Each archive in testdata is a module. Its name starts with the setting.
var markSettings = map[string]pointer.Options{
	"sound":      {},
	"unmodelled": {Models: new(model.Set)},
	"cloned":     {CloneDepth: 3, CloneBudget: 10_000},
}

type markKey struct {
	file string
	line int
	verb string
}

func TestMarks(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			require.NoError(t, err)
			release.SkipIfNewer(t, string(archive.Files[0].Data))
			archive.Files = append(archive.Files, txtar.File{Name: "go.mod", Data: []byte("module m\n\ngo 1.26\n")})
			files, err := txtar.FS(archive)
			require.NoError(t, err)
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir, files))
			pkgs, err := load.Load(t.Context(), load.Config{Dir: dir}, "./...")
			require.NoError(t, err)
			setting, _, _ := strings.Cut(filepath.Base(name), "_")
			require.Contains(t, markSettings, setting)
			r, err := pointer.Analyze(t.Context(), pkgs, markSettings[setting])
			require.NoError(t, err)

			got := answers(r, pkgs)
			for _, file := range archive.Files {
				for _, m := range marks.Parse(file.Name, string(file.Data)) {
					if slices.Contains(verbs, m.Key) {
						assert.ElementsMatch(t, strings.Split(strings.TrimPrefix(m.Text, "nothing"), ", "),
							orBlank(slices.Collect(maps.Keys(got[markKey{filepath.Base(file.Name), m.Number, m.Key}]))),
							"%s: %s", m.Line, m.Code)
					}
				}
			}
		})
	}
}

func orBlank(words []string) []string {
	if words == nil {
		return []string{""}
	}
	return words
}

func answers(r *pointer.Result, pkgs []*ir.Package) map[markKey]map[string]bool {
	got := map[markKey]map[string]bool{}
	note := func(in ir.Instr, verb, word string) {
		key := markKey{filepath.Base(in.Position().Filename), in.Position().Line, verb}
		if got[key] == nil {
			got[key] = map[string]bool{}
		}
		got[key][word] = true
	}
	noteSet := func(in ir.Instr, verb string, set pointer.Set) {
		for _, l := range r.Locs(set) {
			if l != pointer.Outside && r.Escaped(l) {
				note(in, verb, r.Name(l)+"!")
			} else {
				note(in, verb, r.Name(l))
			}
		}
	}
	effects := r.Effects(nil)
	for id, instance := range r.Instances() {
		i := pointer.InstanceID(id)
		for in := range instance.Func.Instrs() {
			switch {
			case in.Op() == ir.OpBuiltin && in.Builtin() == ir.BuiltinPrintln:
				noteSet(in, "pointsto", r.PointsTo(i, in.Args()[0]))
			case in.Op().IsCall():
				effect := effects.OfCall(i, in.Value())
				noteSet(in, "reads", effect.Reads)
				noteSet(in, "writes", effect.Writes)
				if effect.CallsOutside {
					note(in, "writes", "+outside")
				}
			}
		}
	}
	for edge := range r.Calls() {
		if edge.Site.Op() != ir.OpCall {
			note(edge.Site, "calls", edge.Callee.Name())
		}
	}
	for _, pkg := range pkgs {
		for _, fn := range pkg.Funcs {
			how := "never"
			if instances := r.InstancesOf(fn); slices.ContainsFunc(instances, func(i pointer.InstanceID) bool { return r.Instances()[i].FromOutside }) {
				how = "outside"
			} else if slices.ContainsFunc(instances, func(i pointer.InstanceID) bool { return r.Instances()[i].CalledBack }) {
				how = "called back"
			} else if len(instances) > 0 {
				how = "inside"
			}
			at := pkg.Position(fn.Pos)
			got[markKey{filepath.Base(at.Filename), at.Line, "entered"}] = map[string]bool{how: true}
		}
	}
	return got
}
