package load

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sparseflow/sparseflow/ir"
)

// settings is what GOFLAGS and the environment change about a build, beyond the
// choice of files that go list makes. docs/commands.md has the table.
type settings struct {
	platform
	release          string // of the go command, such as "go1.26.1"
	goroot, modcache string

	overlayFile       string
	overlay           ir.Overlay
	loopVarExperiment bool
	dynamic           bool // see [ir.Source.Dynamic]
	gcflags, asmflags []toolFlags
	compileDebug      string // GOCOMPILEDEBUG, which acts as a last -d

	dir   string          // what relative patterns start from
	named map[string]bool // the import paths of the targets
}

// toolFlags is one -gcflags or -asmflags. With no pattern it is for the targets.
type toolFlags struct {
	pattern string
	args    []string
}

// An environment is what the go command makes of its variables, which go env -w may have set.
type environment struct{ GOFLAGS, GOEXPERIMENT, GOVERSION, GOROOT, GOMODCACHE string }

func (cfg *Config) environment(ctx context.Context) (env environment, err error) {
	out, _, err := cfg.goCommand(ctx, "env", "-json", "GOFLAGS", "GOEXPERIMENT", "GOVERSION", "GOROOT", "GOMODCACHE")
	if err != nil {
		return env, err
	}
	if err := json.Unmarshal(out, &env); err != nil {
		return env, fmt.Errorf("reading the output of go env: %w", err)
	}
	return env, nil
}

func (cfg *Config) readSettings(ctx context.Context) (*settings, error) {
	env, err := cfg.environment(ctx)
	if err != nil {
		return nil, err
	}
	s, err := cfg.parseSettings(env)
	if err == nil && s.overlayFile != "" {
		s.overlay, err = readOverlay(cfg.Dir, s.overlayFile)
	}
	return s, err
}

func (cfg *Config) parseSettings(env environment) (*settings, error) {
	s := &settings{release: env.GOVERSION, goroot: env.GOROOT, modcache: env.GOMODCACHE, dir: cfg.Dir, named: map[string]bool{}}
	for name := range strings.SplitSeq(env.GOEXPERIMENT, ",") {
		if name == "loopvar" || name == "noloopvar" || name == "none" {
			s.loopVarExperiment = name == "loopvar"
		}
	}
	for _, setting := range slices.Concat(os.Environ(), cfg.Env) {
		if value, ok := strings.CutPrefix(setting, "GOCOMPILEDEBUG="); ok {
			s.compileDebug = value
		}
	}
	if strings.Contains(s.compileDebug, "loopvarhash") || strings.Contains(s.compileDebug, "disablenil") {
		return nil, refuse("GOCOMPILEDEBUG=" + s.compileDebug)
	}
	last := map[string]string{}
	for _, flag := range splitQuoted(env.GOFLAGS) {
		name, value, hasValue := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		if !hasValue {
			value = "true"
		}
		last[name] = value
		switch flags := parseToolFlags(value); {
		case name != "gcflags" && name != "asmflags":
		case flags.pattern == "tool" || name == "gcflags" && slices.ContainsFunc(flags.args, changesMeaning.MatchString):
			return nil, refuse("GOFLAGS=" + flag)
		case name == "gcflags":
			s.gcflags = append(s.gcflags, flags)
		default:
			s.asmflags = append(s.asmflags, flags)
		}
	}
	if last["toolexec"] != "" {
		return nil, refuse("GOFLAGS=-toolexec")
	}
	if compiler := cmp.Or(last["compiler"], "gc"); compiler != "gc" {
		return nil, refuse("GOFLAGS=-compiler=" + compiler)
	}
	linkShared, _ := strconv.ParseBool(last["linkshared"]) // absent is false
	s.dynamic = linkShared || last["buildmode"] == "plugin" || last["buildmode"] == "shared"
	s.overlayFile = last["overlay"]
	return s, nil
}

// changesMeaning matches the arguments of the compiler that drop checks, pick
// loops by a hash, bring in other packages, or come from a file.
var changesMeaning = regexp.MustCompile(`^--?(B|D|I|p|importcfg|embedcfg)(=|$)|^@|loopvarhash|disablenil`)

func refuse(setting string) error {
	return fmt.Errorf("%s can change what the code does in ways that sparseflow cannot follow: run without it", setting)
}

var quotedWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

// splitQuoted splits words as the go command does: a quote counts only at the start of one.
func splitQuoted(text string) (words []string) {
	for _, match := range quotedWord.FindAllStringSubmatch(text, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return words
}

func parseToolFlags(value string) (flags toolFlags) {
	if value = strings.TrimSpace(value); !strings.HasPrefix(value, "-") {
		flags.pattern, value, _ = strings.Cut(value, "=")
	}
	return toolFlags{strings.TrimSpace(flags.pattern), splitQuoted(value)}
}

func readOverlay(dir, name string) (ir.Overlay, error) {
	absolute := func(path string) string {
		if path == "" {
			return ""
		}
		if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return filepath.Join(dir, path)
	}
	var file struct{ Replace map[string]string }
	text, err := os.ReadFile(absolute(name))
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the overlay %s: %w", name, err)
	}
	overlay := ir.Overlay{}
	for from, to := range file.Replace {
		overlay[absolute(from)] = absolute(to)
	}
	return overlay, nil
}

// argsFor returns the arguments of the last of the flags that applies to n.
func (s *settings) argsFor(n *node, all []toolFlags) []string {
	for _, flags := range slices.Backward(all) {
		if s.matches(flags.pattern, n) {
			return flags.args
		}
	}
	return nil
}

func (s *settings) matches(pattern string, n *node) bool {
	switch {
	case pattern == "":
		return s.named[n.owner()]
	case pattern == "all":
		return true
	case pattern == "std":
		return n.Standard
	case pattern == "cmd":
		return n.Standard && strings.HasPrefix(n.ImportPath, "cmd/")
	case pattern == "work":
		return n.Module != nil && n.Module.Main
	case build.IsLocalImport(pattern):
		return matchesPath(filepath.ToSlash(filepath.Join(s.dir, pattern)), filepath.ToSlash(n.Dir))
	}
	return matchesPath(pattern, n.owner())
}

// matchesPath follows go help packages: "a/..." matches a too, and no wildcard
// reaches into a vendor directory.
func matchesPath(pattern, path string) bool {
	const vendor = "/vendor/"
	if strings.Count("/"+path, vendor) > strings.Count("/"+pattern, vendor) {
		return false
	}
	expr := regexp.QuoteMeta(pattern)
	if parent, ok := strings.CutSuffix(expr, `/\.\.\.`); ok {
		expr = parent + `(/.*)?`
	}
	matched, _ := regexp.MatchString("^"+strings.ReplaceAll(expr, `\.\.\.`, `.*`)+"$", path) // an error is no match
	return matched
}
