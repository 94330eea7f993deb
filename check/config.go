package check

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/sparseflow/sparseflow/analyses/taint/model"
)

// FindConfig returns the path of the nearest [model.FileName] in dir or above
// it, or "". The name may also end in ".yml". It does not look above the root of
// a Git repository.
func FindConfig(dir string) string {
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
func ReadModels(file string) (*model.Set, error) {
	if file == "" {
		return model.Builtin(), nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return model.Builtin().With(file, data)
}
