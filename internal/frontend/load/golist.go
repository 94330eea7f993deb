package load

// The go command is run directly. Package go/packages would start it twice more,
// hash every file of every dependency to find the few that need cgo, and leave
// out whether a package has tests.

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// listed is a package as go list describes it.
type listed struct {
	ImportPath, Name, Dir, ForTest string
	Standard, DepOnly              bool
	Match, Imports                 []string
	ImportMap                      map[string]string
	Module                         *listedModule
	Error                          *listError

	GoFiles, TestGoFiles, XTestGoFiles []string
	CgoFiles, SwigFiles, SwigCXXFiles  []string
	InvalidGoFiles                     []string
	SFiles, SysoFiles                  []string
}

type listedModule struct {
	GoVersion string
	Main      bool
}

// path returns the import path, without the note that marks a build for a test.
func (p *listed) path() string {
	path, _, _ := strings.Cut(p.ImportPath, " [")
	return path
}

// owner returns the import path of the package whose directory holds p's files.
func (p *listed) owner() string {
	if p.path() == p.ForTest+"_test" {
		return p.ForTest
	}
	return p.path()
}

// isTarget leaves out the main package that go test generates, which matches no pattern.
func (p *listed) isTarget() bool {
	return !p.DepOnly && (len(p.Match) > 0 || p.ForTest != "" || p.Error != nil)
}

// isStandard leaves out the toolchain's commands, which go list counts.
func (p *listed) isStandard() bool { return p.Standard && !strings.HasPrefix(p.ImportPath, "cmd/") }

// testFiles returns the tests that can reach further into p than an importer.
// Only its external tests can import a command.
func (p *listed) testFiles() []string {
	if p.Name == "main" {
		return slices.Concat(p.TestGoFiles, p.XTestGoFiles)
	}
	return p.TestGoFiles
}

func (p *listed) hasUnseenTests() bool { return len(p.testFiles()) > 0 && p.ForTest != p.path() }

func (p *listed) needsCgo() bool { return len(p.CgoFiles)+len(p.SwigFiles)+len(p.SwigCXXFiles) > 0 }

// compiled is what go list says once it has run cgo.
type compiled struct {
	ImportPath      string
	CompiledGoFiles []string
	Error           *struct{ Err string }
}

// A platform is what the go command builds for.
type platform struct {
	arch     string
	language string // its own version, such as "go1.26"
}

// goCommand returns what the go command printed to standard output and error.
func (cfg *Config) goCommand(ctx context.Context, args ...string) (stdout []byte, stderr string, err error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = cfg.Dir
	// The go command keeps most of what it allocates, so collecting less often costs little memory.
	cmd.Env = slices.Concat([]string{"GOGC=400"}, cmd.Environ(), cfg.Env)
	var messages strings.Builder
	cmd.Stderr = &messages
	stdout, err = cmd.Output()
	stderr = strings.TrimSpace(messages.String())
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		err = errors.New("the go command is not in PATH: install Go from https://go.dev/dl")
	case err != nil && stderr != "":
		err = errors.New(stderr)
	case err != nil:
		err = fmt.Errorf("running go %s: %w", args[0], err)
	}
	return stdout, stderr, err
}

// platform asks go list, and not go env, which takes as long and checks nothing.
// Compiling the empty package unsafe fails for an unknown GOOS, bad GOFLAGS or a
// go.mod that cannot be used.
func (cfg *Config) platform(ctx context.Context) (platform, error) {
	const format = "-f={{context.GOARCH}}{{range context.ReleaseTags}} {{.}}{{end}}"
	out, _, err := cfg.goCommand(ctx, "list", "-e", "-find", "-compiled", "-cover=false", "-toolexec=", "-json=false", format, "unsafe")
	words := strings.Fields(string(out))
	if err != nil || len(words) < 2 {
		return platform{}, cmp.Or(err, fmt.Errorf("go list named no platform: %q", out))
	}
	return platform{words[0], words[len(words)-1]}, nil
}

// goList asks for the fields of P only, since go list skips the work for others.
func goList[P listed | compiled](ctx context.Context, cfg *Config, flags, patterns []string) (pkgs []*P, stderr string, err error) {
	var fields []string
	for field := range reflect.TypeFor[P]().Fields() {
		fields = append(fields, field.Name)
	}
	args := []string{"list", "-e", "-buildvcs=false", "-pgo=off", "-cover=false", "-json=" + strings.Join(fields, ",")}
	if len(cfg.Tags) > 0 {
		args = append(args, "-tags="+strings.Join(cfg.Tags, ","))
	}
	out, stderr, err := cfg.goCommand(ctx, slices.Concat(args, flags, []string{"--"}, patterns)...)
	if err != nil {
		return nil, "", err
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		pkg := new(P)
		if err := decoder.Decode(pkg); err != nil {
			return nil, "", fmt.Errorf("reading the output of go list: %w", err)
		}
		pkgs = append(pkgs, pkg)
	}
	return pkgs, stderr, nil
}

// list returns the targets and their dependencies, each after its imports, and
// an error for each pattern that matched nothing.
func (cfg *Config) list(ctx context.Context, patterns []string, askSettings func() (*settings, error)) (pkgs []*listed, unmatched []error, err error) {
	if pkg := loneFile(cfg.Dir, patterns); pkg != nil {
		if s, err := askSettings(); err != nil || len(s.overlay) == 0 {
			return []*listed{pkg}, nil, err
		}
	}
	flags := []string{"-deps"}
	if cfg.Tests || slices.ContainsFunc(patterns, func(p string) bool { return strings.HasSuffix(p, "_test.go") }) {
		flags = append(flags, "-test")
	}
	pkgs, stderr, err := goList[listed](ctx, cfg, flags, patterns)
	for line := range strings.Lines(stderr) {
		if line = strings.TrimSpace(line); strings.HasSuffix(line, "matched no packages") {
			unmatched = append(unmatched, errors.New(strings.TrimPrefix(line, "go: warning: ")))
		}
	}
	return pkgs, unmatched, err
}

// loneFile describes the package of a single file without imports, as go list
// would after loading the runtime. For other patterns it returns nil.
func loneFile(dir string, patterns []string) *listed {
	path, name := patterns[0], filepath.Base(patterns[0])
	if len(patterns) > 1 || !plainFileName.MatchString(name) || strings.HasSuffix(name, "_test.go") {
		return nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	text, err := readFile(nil, path)
	if err != nil {
		return nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
	if err != nil || len(file.Imports) > 0 {
		return nil
	}
	return &listed{ImportPath: commandLine, Name: file.Name.Name, Dir: filepath.Dir(path), Match: patterns, GoFiles: []string{name}}
}

// The go command ignores or refuses a file whose name starts with punctuation.
var plainFileName = regexp.MustCompile(`^[[:alnum:]].*\.go$`)

// commandLine is the import path of files that are named one by one.
const commandLine = "command-line-arguments"

// runCgo returns what cgo made of each package, by import path.
func (cfg *Config) runCgo(ctx context.Context, patterns []string, flags ...string) (map[string]*compiled, error) {
	pkgs, _, err := goList[compiled](ctx, cfg, append(flags, "-compiled", "-trimpath=false"), patterns)
	results := map[string]*compiled{}
	for _, pkg := range pkgs {
		results[pkg.ImportPath] = pkg
	}
	return results, err
}

// written returns the Go files that cgo wrote, or why there are none.
func (p *compiled) written() (names []string, err error) {
	if p != nil && p.Error != nil {
		return nil, errors.New(strings.TrimSpace(strings.TrimPrefix(p.Error.Err, "# "+p.ImportPath+"\n")))
	}
	if p != nil {
		names = slices.DeleteFunc(slices.Clone(p.CompiledGoFiles), func(name string) bool { return !filepath.IsAbs(name) || strings.HasSuffix(name, ".go") })
	}
	if len(names) == 0 {
		return nil, errors.New("it did not run, as when a dependency has an error")
	}
	return names, nil
}
