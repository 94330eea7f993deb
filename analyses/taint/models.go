package taint

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sparseflow/sparseflow/analyses/taint/internal/text"
	"github.com/sparseflow/sparseflow/model"
)

// Models say where untrusted data enters, where it does harm, and what happens
// to it on the way. The zero value holds the built-in ones: those of the
// standard library and of common frameworks.
type Models struct{ extended *model.Set }

//go:embed builtin/*.yaml builtin/libraries/*.yaml
var builtinFiles embed.FS

var builtin = sync.OnceValue(func() *model.Set {
	set := model.Standard()
	const kinds = "builtin/kinds.yaml" // the other files refer to it
	standard, _ := fs.Glob(builtinFiles, "builtin/*.yaml")
	libraries, _ := fs.Glob(builtinFiles, "builtin/libraries/*.yaml")
	for _, name := range slices.Concat([]string{kinds}, slices.DeleteFunc(standard, func(name string) bool { return name == kinds }), libraries) {
		data, err := builtinFiles.ReadFile(name)
		if err == nil {
			set, err = set.WithBuiltin(name, data)
		}
		if err != nil {
			panic(err)
		}
	}
	return set
})

// Set returns all of m, with the contracts that every analysis uses.
func (m Models) Set() *model.Set {
	if m.extended == nil {
		return builtin()
	}
	return m.extended
}

// ModelsOf undoes [Models.Set]. For nil it returns the built-in models.
func ModelsOf(set *model.Set) Models { return Models{set} }

// With returns m with the models of a YAML text added, in the format that
// docs/taint.md describes. The name is for messages.
func (m Models) With(name string, yaml []byte) (Models, error) {
	set, err := m.Set().With(name, yaml)
	if err != nil {
		return Models{}, err
	}
	return Models{set}, checkNames(set)
}

// checkNames refuses the contexts and the functions that package text does not know.
func checkNames(set *model.Set) error {
	var errs []error
	for _, s := range set.Sinks {
		kind := set.Kinds[s.Kind].Name
		if names := text.ContextNames(kind); s.Context != "" && !slices.Contains(names, s.Context) {
			origin := slices.Concat(s.Function, s.Field, s.Conversion)[0].Origin
			errs = append(errs, fmt.Errorf("%s: unknown context %q: the kind %s has %s", origin, s.Context, kind, cmp.Or(strings.Join(names, ", "), "none")))
		}
	}
	for _, p := range set.Propagation {
		if names := text.Unary(); p.Like != "" && !slices.Contains(names, p.Like) {
			errs = append(errs, fmt.Errorf("%s: unknown function %q: the choices are %s", p.Function[0].Origin, p.Like, strings.Join(names, ", ")))
		}
	}
	return errors.Join(errs...)
}

// A Kind is a kind of harm.
type Kind struct {
	Name string // such as "sql"
	Sink string // what the data reaches, such as "an SQL query"
}

// Kinds returns the kinds of harm that the models know.
func (m Models) Kinds() []Kind {
	var kinds []Kind
	for _, kind := range m.Set().Kinds {
		kinds = append(kinds, Kind{kind.Name, kind.Sink})
	}
	return kinds
}

// FindModels returns the path of the nearest .sparseflow.yaml or .sparseflow.yml
// in dir or above it, or "". It does not look above the root of a Git repository.
func FindModels(dir string) string {
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	for dir, _ = filepath.Abs(dir); ; dir = filepath.Dir(dir) {
		for _, name := range []string{model.FileName, strings.TrimSuffix(model.FileName, ".yaml") + ".yml"} {
			if exists(name) {
				return filepath.Join(dir, name)
			}
		}
		if exists(".git") || dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// ReadModels returns the built-in models and those of the file, unless that is "".
func ReadModels(file string) (Models, error) {
	if file == "" {
		return Models{}, nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return Models{}, err
	}
	return Models{}.With(file, data)
}
