package load

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"go/build"
	"go/types"
	"go/version"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A dialect is the language that the compiler holds a package to.
type dialect struct {
	language     string
	perIteration bool // loop variables are so even before Go 1.22
}

func (s *settings) dialect(n *node) dialect {
	language := s.language
	if n.Module != nil {
		language = version.Lang("go" + cmp.Or(n.Module.GoVersion, "1.16")) // what a go.mod without a go line means
	}
	return s.withFlags(language, s.argsFor(n, s.gcflags))
}

// withFlags follows the compiler's reading of -lang and -d=loopvar.
func (s *settings) withFlags(language string, args []string) dialect {
	var debug []string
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

// apply returns info with the versions that give each file's loops their meaning.
// Lowering asks the versions nothing else.
func (d dialect) apply(info *types.Info, files []*ast.File) *types.Info {
	applied := *info
	applied.FileVersions = map[*ast.File]string{}
	for _, file := range files {
		switch {
		case d.perIteration:
			applied.FileVersions[file] = "go1.22"
		case file.GoVersion != "":
			applied.FileVersions[file] = file.GoVersion
		default:
			applied.FileVersions[file] = d.language
		}
	}
	return &applied
}

// ambient is the settings of a process that another driver has loaded packages for.
var ambient = sync.OnceValues(func() (*settings, error) {
	var cfg Config
	env := environment{GOFLAGS: os.Getenv("GOFLAGS"), GOEXPERIMENT: os.Getenv("GOEXPERIMENT")}
	// The go command passes on all its variables. Under Bazel there is none to ask.
	if os.Getenv("GOVERSION") == "" {
		if asked, err := cfg.environment(context.Background()); err == nil {
			env = asked
		}
	}
	return cfg.parseSettings(env)
})

// A Checked is a package that a driver of go/analysis has loaded.
type Checked struct {
	Types                  *types.Package
	Files                  []*ast.File
	Info                   *types.Info
	Standard, InMainModule bool
}

// InfoToLower returns p.Info as the compiler would have it. A driver takes the
// meaning of loop variables from go.mod alone, and not from GOFLAGS or GOEXPERIMENT.
func (p Checked) InfoToLower() (*types.Info, error) {
	shared, err := ambient()
	if err != nil {
		return nil, err
	}
	n := &node{listed: &listed{ImportPath: p.Types.Path(), Standard: p.Standard, Module: &listedModule{Main: p.InMainModule}}}
	if strings.HasSuffix(p.Types.Name(), "_test") {
		n.ForTest = strings.TrimSuffix(n.path(), "_test")
	}
	s, language := *shared, p.Types.GoVersion()
	s.named = map[string]bool{n.owner(): true}
	// A driver does not say where a relative pattern starts, so it may or may not match.
	s.gcflags = slices.DeleteFunc(slices.Clone(s.gcflags), toolFlags.isRelative)
	d := s.withFlags(language, s.argsFor(n, s.gcflags))
	for _, flags := range shared.gcflags {
		if flags.isRelative() && s.withFlags(language, flags.args) != d {
			return nil, errors.New("the meaning of loop variables depends on the pattern " + flags.pattern + " of -gcflags: use an import path there")
		}
	}
	return d.apply(p.Info, p.Files), nil
}

func (f toolFlags) isRelative() bool { return build.IsLocalImport(f.pattern) }
