package flowtest

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/frontend/position"
	"github.com/sparseflow/sparseflow/internal/testkit/marks"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/irtext"
	"github.com/sparseflow/sparseflow/tool"
)

// Engine sets the options of the analysis in [Run].
func Engine(opts sparseflow.Options) Option { return func(s *settings) { s.engine = opts } }

// Build sets how [Run] loads Go. Its Dir is ignored.
func Build(cfg sparseflow.Config) Option { return func(s *settings) { s.build = cfg } }

// Run applies a tool of any kind to your own programs, and fails the test where
// the result is not what their comments expect:
//
//	println(x + y) // want: odd
//	println(x + y) // want x: even
//	log.Print(key) // bug: secrets/logged words of the message
//
// A "want" is about the last variable that its line reads, or the one that it
// names. For a backward analysis, that may be a parameter or the target of an
// assignment too. It gives the fact as the command prints it, "unknown" or "dead".
// A fact needs no comment, but every finding needs one of its own.
//
// The path is that of a file, or of a folder. All the Go packages in a folder are
// one program, and each file of IR is another. They are not run.
func Run(t TB, subject tool.Tool, path string, options ...Option) {
	t.Helper()
	k, s := kit.Of(subject), settingsOf(options)
	dir, programs, err := programsAt(path)
	if err = cmp.Or(k.Err, err); err != nil {
		t.Errorf("%v", err)
		return
	}
	models, err := taint.ReadModels(taint.FindModels(dir))
	if err != nil {
		t.Errorf("%v", err)
		return
	}
	if s.build.Dir = dir; s.engine.Models == nil && models != (taint.Models{}) {
		s.engine.Models = models.Set()
	}
	expected := 0
	for _, pattern := range programs {
		n, err := runProgram(t, k, s, models, pattern)
		if err != nil {
			t.Errorf("%v", err)
			return
		}
		expected += n
	}
	if expected == 0 {
		t.Errorf(`%s has no comment such as "// want: FACT" or "// bug: %s/RULE", so nothing was tested`, path, k.Name)
	}
}

// programsAt returns a pattern for each program, and the directory that they start from.
func programsAt(path string) (dir string, patterns []string, _ error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return filepath.Dir(path), []string{filepath.Base(path)}, err
	}
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
		case filepath.Ext(name) == irtext.Extension:
			patterns = append(patterns, name)
		case filepath.Ext(name) == ".go" && !slices.Contains(patterns, "./..."):
			patterns = append(patterns, "./...")
		}
		return err
	})
	if err == nil && len(patterns) == 0 {
		err = fmt.Errorf("%s has no file of Go or of IR", path)
	}
	return path, patterns, err
}

func runProgram(t TB, k *kit.Kit, s settings, models taint.Models, pattern string) (expected int, _ error) {
	t.Helper()
	ctx := context.Background()
	prog, err := sparseflow.Load(ctx, s.build, pattern)
	if err != nil {
		return 0, err
	}
	var aboutFacts, others []marks.Mark
	for _, m := range marks.Read(t, prog.Packages) {
		switch _, _, isFinding := m.Finding(k.Name); {
		case m.Key == "want" && !isFinding && k.Facts == nil:
			t.Errorf(`%s: %s has no facts: to expect a finding, write "// bug: %[2]s/RULE"`, m.Line, k.Name)
		case k.Facts != nil && (m.Key == "want" && !isFinding || m.Key == k.Name && m.Text != "" || m.Key == "dead" && m.Text == ""):
			aboutFacts = append(aboutFacts, m)
		default:
			others = append(others, m)
		}
	}
	if len(aboutFacts) > 0 {
		facts, err := k.Facts(ctx, prog, s.engine)
		if err != nil {
			return 0, err
		}
		checkFacts(t, prog, k, facts, aboutFacts)
	}
	found := new(check.Result)
	if k.Find != nil {
		custom := k.Custom(s.engine, nil)
		found, err = check.Run(ctx, prog, check.Options{Custom: custom, Rules: custom.Alone(), Scope: s.engine.Scope, Taint: taint.Options{Models: models}})
	}
	return len(aboutFacts) + marks.CheckFindings(t, others, k.Name, marked(found.Findings)), err
}

// Findings is the part of [Run] that compares findings with comments, for those
// that you have got yourself, as from [check.Run]. The name is their group, or
// their one rule, and the comments about other rules are then passed over.
func Findings(t TB, prog *sparseflow.Program, name string, findings []check.Finding) {
	t.Helper()
	group, _, isRule := strings.Cut(name, "/")
	all := slices.DeleteFunc(marks.Read(t, prog.Packages), func(m marks.Mark) bool {
		rule, _, _ := m.Finding(group)
		return isRule && rule != name
	})
	if marks.CheckFindings(t, all, group, marked(findings)) == 0 {
		t.Errorf("no comment in the targets expects a finding of %s, so nothing was tested", name)
	}
}

// marked lets one comment stand for all the ways into a sink.
func marked(findings []check.Finding) (all []marks.Finding) {
	for i, f := range findings {
		if i > 0 && f.Position == findings[i-1].Position && f.Rule == findings[i-1].Rule && f.WayIn != findings[i-1].WayIn {
			continue
		}
		var trace strings.Builder
		for _, step := range f.Trace {
			fmt.Fprintf(&trace, "\t%s: %s\n", step.Position, step.Message)
		}
		all = append(all, marks.Finding{Line: marks.LineOf(f.Position), Rule: f.Rule, Message: f.Message, Trace: trace.String()})
	}
	return all
}

func checkFacts(t TB, prog *sparseflow.Program, k *kit.Kit, facts *kit.Facts, all []marks.Mark) {
	t.Helper()
	places, texts := map[marks.Line][]ir.Instr{}, map[token.Position]string{}
	for fn := range prog.Funcs() {
		for in := range fn.Instrs() {
			if k.HasFact(in) {
				line := marks.LineOf(in.Position())
				places[line] = append(places[line], in)
			}
		}
	}
	for _, f := range facts.Facts {
		texts[f.Position] = f.Text
	}
	for _, m := range all {
		at := token.Position{Filename: m.File, Line: m.Number, Column: len(strings.TrimRight(m.Code, " \t"))}
		name := ""
		for _, in := range places[m.Line] {
			if m.Name == "" || m.Name == in.VarName() {
				at, name = in.Position(), in.VarName()
			}
		}
		got := cmp.Or(texts[at], "unknown")
		if slices.ContainsFunc(facts.Unreachable, func(r sparseflow.Range) bool {
			return position.Compare(r.Start, at) <= 0 && position.Compare(at, r.End) < 0
		}) {
			got = "dead"
		}
		want, optional := strings.CutSuffix(cmp.Or(m.Text, m.Key), " or unknown")
		switch {
		case got == want && (name != "" || got == "dead"), name != "" && optional && got == "unknown":
		case name == "" && want != "dead":
			t.Errorf("%s: the line has no %s%s", m.Line, k.Place, strings.TrimSuffix(" of "+m.Name, " of "))
		default:
			t.Errorf("%s: %s: got %s, want %s", m.Line, cmp.Or(name, "the line"), got, want)
		}
	}
}
