package cli

import (
	"errors"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"strings"

	"github.com/sparseflow/sparseflow/irtext"
)

// withHints adds to the error of a load what the user may
// have meant. The go command speaks of import paths, whatever is on the disk.
func withHints(err error, patterns []string) error {
	if err == nil {
		return nil
	}
	for _, pattern := range patterns {
		if hint := hintFor(err.Error(), pattern); hint != "" {
			return errors.Join(err, errors.New(hint))
		}
	}
	return err
}

func hintFor(message, pattern string) string {
	root := strings.TrimSuffix(filepath.ToSlash(pattern), "/...")
	info, err := os.Stat(root)
	switch {
	case err != nil || filepath.Ext(root) == irtext.Extension:
	case !info.IsDir() && filepath.Ext(root) != ".go":
		return pattern + " is not a Go file: the name of one ends in .go, and that of a file of IR in .ir"
	case !info.IsDir():
		if pkg, err := build.ImportDir(filepath.Dir(root), 0); err == nil && len(pkg.GoFiles) > 1 && strings.Contains(message, "undefined: ") {
			return "only the files that you name are loaded: for the whole package, name its directory"
		}
	case strings.Contains(message, "main module") && isModuleRoot(root):
		return root + " is another module: to analyse it, change to its directory, or name that with -C"
	case !filepath.IsAbs(root) && !build.IsLocalImport(root) && strings.Contains(message, root):
		return fmt.Sprintf("%s is taken for an import path: for the directory, write ./%[1]s", pattern)
	}
	return ""
}

func isModuleRoot(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

func isOutsideModule(err error) bool { return strings.Contains(err.Error(), "go.mod file not found") }
