package load

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"go/version"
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

	overlay           ir.Overlay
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

// A dialect is the language that the compiler holds a package to.
type dialect struct {
	language     string
	perIteration bool // loop variables are so even before Go 1.22
}

// readSettings asks the go command for GOFLAGS, since go env -w may have set it.
func (cfg *Config) readSettings(ctx context.Context) (*settings, error) {
	out, _, err := cfg.goCommand(ctx, "env", "-json", "GOFLAGS", "GOVERSION", "GOROOT", "GOMODCACHE")
	if err != nil {
		return nil, err
	}
	var env struct{ GOFLAGS, GOVERSION, GOROOT, GOMODCACHE string }
	if err := json.Unmarshal(out, &env); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	s := &settings{release: env.GOVERSION, goroot: env.GOROOT, modcache: env.GOMODCACHE, dir: cfg.Dir, named: map[string]bool{}}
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
	if last["overlay"] != "" {
		s.overlay, err = readOverlay(cfg.Dir, last["overlay"])
	}
	return s, err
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
	switch first, _, _ := strings.Cut(pattern, "/"); {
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
	case first == "." || first == "..":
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

// dialect follows the compiler's reading of -lang and -d=loopvar.
func (s *settings) dialect(n *node) dialect {
	language := s.language
	if n.Module != nil {
		language = version.Lang("go" + cmp.Or(n.Module.GoVersion, "1.16")) // what a go.mod without a go line means
	}
	var debug []string
	args := s.argsFor(n, s.gcflags)
	for i, arg := range args {
		name, value, joined := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		switch name {
		case "lang":
			language = cmp.Or(value, s.language)
		case "d":
			debug = append(debug, value)
		}
	}
	level := 0
	for item := range strings.SplitSeq(strings.Join(append(debug, s.compileDebug), ","), ",") {
		if item == "loopvar" {
			level = 1
		} else if name, value, _ := strings.Cut(strings.Replace(item, ":", "=", 1), "="); name == "loopvar" {
			level, _ = strconv.Atoi(value) // the compiler refuses anything else
		}
	}
	const onlyLogs = 3
	return dialect{language, level > 0 && level != onlyLogs || level == 0 && s.loopVarExperiment}
}
