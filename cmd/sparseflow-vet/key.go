package main

// The go command keys a cached run on the package, the flags as they are spelled,
// and what the tool prints for -V=full. So only that can cover the files of
// models, but the tool is asked without its flags. A run with -taint.config
// therefore leaves the file's name in the build cache, and from then on the key
// for its module covers that file.

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/internal/frontend/provenance"
)

// buildID is the key under which go vet caches results.
func buildID() ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return nil, err
	}
	roots, err := ownModules()
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	hash.Write(program)
	hash.Write([]byte(os.Getenv("GOFLAGS"))) // a refusal is cached too, and must end with its cause
	for i, root := range roots {
		hash.Write(fmt.Appendln(nil, "module", i))
		files, err := rememberedFor(root)
		if err != nil {
			return nil, err
		}
		if config := taint.FindModels(root); config != "" {
			if _, err := taint.ReadModels(config); err != nil { // say it once, not for each package
				return nil, err
			}
			files = append(files, config)
		}
		for _, file := range files {
			text, err := os.ReadFile(file) // one that is gone fails only the runs that name it
			// A name is relative, so that another checkout has the same key.
			name, _ := filepath.Rel(root, file)
			hash.Write(fmt.Appendf(nil, "%q %q %t\n", name, text, err == nil))
		}
	}
	return hash.Sum(nil), nil
}

// ownModules returns the roots of the main modules, and of the directories that
// replace others. "go list -m all" could need the network for the same answer.
func ownModules() ([]string, error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	roots := []string{provenance.Root(here)}
	if work := goEnv("GOWORK"); work != "" && work != "off" {
		text, _ := os.ReadFile(work) // the go command reports a bad file
		if file, err := modfile.ParseWork(work, text, nil); err == nil {
			for _, use := range file.Use {
				roots = append(roots, resolve(filepath.Dir(work), use.Path))
			}
			roots = append(roots, replacements(filepath.Dir(work), file.Replace)...)
		}
	}
	for _, root := range slices.Clone(roots) {
		text, _ := os.ReadFile(filepath.Join(root, "go.mod"))
		if file, err := modfile.Parse("go.mod", text, nil); err == nil {
			roots = append(roots, replacements(root, file.Replace)...)
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots), nil
}

func replacements(base string, all []*modfile.Replace) (dirs []string) {
	for _, r := range all {
		if r.New.Version == "" {
			dirs = append(dirs, resolve(base, r.New.Path))
		}
	}
	return dirs
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

func goEnv(name string) string {
	if value := os.Getenv(name); value != "" { // the go command passes most of them on
		return value
	}
	value, _ := exec.Command("go", "env", name).Output()
	return strings.TrimSpace(string(value))
}

var buildCache = sync.OnceValue(func() string { return goEnv("GOCACHE") })

// recordsOf returns the directory with a link, as a small file, to each file of
// models that was named for a module. It lies beside the results that rest on it.
func recordsOf(root string) string {
	return filepath.Join(buildCache(), "sparseflow-vet", digest(root))
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func remember(root, file string) error {
	file, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	record := filepath.Join(recordsOf(root), digest(file))
	if text, _ := os.ReadFile(record); string(text) == file {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(record), 0o777); err != nil {
		return err
	}
	return os.WriteFile(record, []byte(file), 0o666)
}

func rememberedFor(root string) (files []string, _ error) {
	records, err := os.ReadDir(recordsOf(root))
	if err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	for _, record := range records {
		file, err := os.ReadFile(filepath.Join(recordsOf(root), record.Name()))
		if err != nil {
			return nil, err
		}
		files = append(files, string(file))
	}
	return files, nil
}
