// Package provenance tells whose code a package is by where it lies, for the
// drivers of go/analysis, which do not say.
package provenance

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// IsStandard reports whether the package in dir is part of the standard library.
func IsStandard(dir, importPath string) bool {
	src, found := strings.CutSuffix(dir, filepath.FromSlash("/"+importPath))
	return found && filepath.Base(src) == "src" && exists(filepath.Join(src, "runtime", "runtime.go"))
}

var inModuleCache = regexp.MustCompile(`@v\d+\.\d+\.\d+`)

// InModuleCache reports whether a file or a directory is part of a downloaded module.
func InModuleCache(name string) bool { return inModuleCache.MatchString(name) }

// IsDownloaded reports whether the package in dir, of a module with that version,
// is in the module cache or is vendored. A module that is replaced by a directory
// has a version too, but is the user's own.
func IsDownloaded(dir, importPath, version string) bool {
	dir = filepath.ToSlash(dir)
	return version != "" && (InModuleCache(dir) || strings.HasSuffix(dir, "/vendor/"+importPath))
}

// Root returns the nearest directory with a go.mod, or else dir.
func Root(dir string) string {
	for root := dir; ; root = filepath.Dir(root) {
		if exists(filepath.Join(root, "go.mod")) {
			return root
		}
		if root == filepath.Dir(root) {
			return dir
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
