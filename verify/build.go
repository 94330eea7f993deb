package verify

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sparseflow/sparseflow"
)

//go:embed internal/probe/probe.go internal/probe/calls.go
var probeSource embed.FS

// A build is the instrumented targets, and the go commands that run them.
type build struct {
	Options
	prog    *sparseflow.Program
	scratch string

	targets             []listed
	probeImports        map[string]bool // by import path, directly or not
	probeDir, probePath string
	moduleDir           string // where to build, if the targets have no module and are lent one
}

// listed is a package as go list describes it.
type listed struct {
	ImportPath, Name, Dir     string
	Goroot                    bool
	TestGoFiles, XTestGoFiles []string
	Module                    module
}

func newBuild(ctx context.Context, prog *sparseflow.Program, opts Options, scratch string) (*build, error) {
	scratch, err := filepath.Abs(scratch)
	if err != nil {
		return nil, err
	}
	b := &build{Options: opts, prog: prog, scratch: scratch, probeImports: map[string]bool{}}
	if b.targets, err = b.list(ctx, append([]string{"-find", "--"}, prog.Patterns...)...); err != nil {
		return nil, err
	}
	imports, err := b.list(ctx, "-deps", "runtime", "sync/atomic", "syscall")
	if err != nil {
		return nil, err
	}
	for _, pkg := range imports {
		b.probeImports[pkg.ImportPath] = true
	}

	runtime := imports[slices.IndexFunc(imports, func(pkg listed) bool { return pkg.ImportPath == "runtime" })]
	return b, b.placeProbe(ctx, filepath.Dir(runtime.Dir))
}

func (b *build) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = b.prog.Config.Dir
	cmd.Env = append(cmd.Environ(), b.prog.Config.Env...)
	cmd.Stdout, cmd.Stderr = b.Output, b.Output
	cmd.WaitDelay = 5 * time.Second // a process that it left behind may hold its output open
	interruptAsGroup(cmd)
	return cmd
}

func (b *build) goCommand(ctx context.Context, verb string, args ...string) *exec.Cmd {
	flags := []string{verb, "-buildvcs=false"}
	if len(b.prog.Config.Tags) > 0 {
		flags = append(flags, "-tags="+strings.Join(b.prog.Config.Tags, ","))
	}
	if verb != "list" {
		flags = append(flags, "-overlay="+b.overlayPath(), "-trimpath=false") // callers are known by file name
	}
	cmd := b.command(ctx, "go", append(flags, args...)...)
	cmd.Dir = cmp.Or(b.moduleDir, cmd.Dir)
	return cmd
}

func (b *build) list(ctx context.Context, args ...string) ([]listed, error) {
	cmd := b.goCommand(ctx, "list", append([]string{"-json=ImportPath,Name,Dir,Goroot,TestGoFiles,XTestGoFiles,Module"}, args...)...)
	var out, messages bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &messages
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("go list: %w\n%s", err, &messages)
	}
	var pkgs []listed
	for decoder := json.NewDecoder(&out); decoder.More(); {
		var pkg listed
		if err := decoder.Decode(&pkg); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		pkgs = append(pkgs, pkg)
	}
	return pkgs, nil
}

func (b *build) overlayPath() string { return filepath.Join(b.scratch, "overlay.json") }
func (b *build) logPath() string     { return filepath.Join(b.scratch, "log") }

// writeOverlay writes the instrumented files, package probe, and its empty log.
func (b *build) writeOverlay(p *plan) error {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	maps.Copy(overlay.Replace, b.prog.Overlay()) // the go command takes only one
	written := 0
	errs := []error{os.WriteFile(b.logPath(), make([]byte, len(p.sites)*slotSize), 0o600)}
	replace := func(name string, text []byte) {
		written++
		overlay.Replace[name] = filepath.Join(b.scratch, strconv.Itoa(written)+"-"+filepath.Base(name))
		errs = append(errs, os.WriteFile(overlay.Replace[name], text, 0o600))
	}
	for name, f := range p.files {
		if len(f.edits) > 0 {
			replace(name, f.instrumented(b.probePath))
		}
	}
	for _, name := range []string{"probe.go", "calls.go"} {
		text, err := probeSource.ReadFile("internal/probe/" + name)
		errs = append(errs, err)
		replace(filepath.Join(b.probeDir, name), text)
	}
	// The path is compiled in, since a test may start itself with no environment.
	replace(filepath.Join(b.probeDir, "settings.go"), fmt.Appendf(nil, "package probe\n\nconst path, slots = %q, %d\n", b.logPath(), len(p.sites)))

	text, err := json.Marshal(overlay)
	return errors.Join(append(errs, err, os.WriteFile(b.overlayPath(), text, 0o600))...)
}

// run runs the tests of the targets, and the main function of those that have none.
func (b *build) run(ctx context.Context, skipped []string) error {
	var tested []string
	var errs []error
	for _, pkg := range b.targets {
		names := []string{pkg.ImportPath}
		if pkg.ImportPath == "command-line-arguments" {
			names = b.namedFiles(pkg)
		}
		if len(pkg.TestGoFiles)+len(pkg.XTestGoFiles) > 0 && !b.Main {
			tested = append(tested, names...)
		} else if pkg.Name == "main" {
			errs = append(errs, b.runMain(ctx, names))
		}
	}
	if len(tested) > 0 {
		skip := "^(" + strings.Join(skipped, "|") + ")$"
		if b.Skip != "" {
			skip += "|" + b.Skip
		}
		args := slices.Concat([]string{"-vet=off", "-count=1", "-timeout=" + b.Timeout.String(), "-skip=" + skip}, tested, b.TestFlags)
		if err := b.goCommand(ctx, "test", args...).Run(); err != nil {
			errs = append(errs, fmt.Errorf("the tests failed: %w", err))
		}
	}
	if len(tested)+len(errs) == 0 {
		return errors.New("the targets have no tests and no main function to run")
	}
	return errors.Join(errs...)
}

// namedFiles returns the files of a package that was given file by file, as the
// go command finds them from where it runs.
func (b *build) namedFiles(pkg listed) []string {
	names := slices.Clone(b.prog.Patterns)
	if b.moduleDir != "" {
		for i, name := range names {
			names[i] = filepath.Join(pkg.Dir, filepath.Base(name))
		}
	}
	return names
}

func (b *build) runMain(ctx context.Context, names []string) error {
	what, binary := strings.Join(names, " "), filepath.Join(b.scratch, "main")
	if err := b.goCommand(ctx, "build", append([]string{"-o", binary}, names...)...).Run(); err != nil {
		return fmt.Errorf("%s did not build: %w", what, err)
	}
	ctx, cancel := context.WithTimeout(ctx, b.Timeout)
	defer cancel()
	switch err := b.command(ctx, binary, b.Args...).Run(); {
	case ctx.Err() != nil:
		return fmt.Errorf("%s did not end within %s", what, b.Timeout)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return fmt.Errorf("%s failed: %w", what, err)
	}
	return nil
}
