package source

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

// common lists the packages that generated programs import.
var common = []string{
	"bytes", "errors", "fmt", "log", "math/bits", "os", "runtime", "sort", "strconv", "strings", "sync", "sync/atomic", "unicode/utf8",
}

// Importer returns an importer for the file. If it imports only common packages,
// it shares their declarations with every other such file.
func Importer(file *ast.File) types.Importer {
	for _, spec := range file.Imports {
		if !slices.Contains(common, strings.Trim(spec.Path.Value, `"`)) {
			return importer.Default()
		}
	}
	return sharedImporter{}
}

type sharedImporter struct{}

func (sharedImporter) Import(path string) (*types.Package, error) {
	pkgs, err := loadCommon()
	return pkgs[path], err
}

// loadCommon reads them all at once. An import adds declarations to the packages
// that it mentions, which must not happen while another goroutine reads those.
var loadCommon = sync.OnceValues(func() (map[string]*types.Package, error) {
	out, err := exec.Command("go", append([]string{"list", "-export", "-f", "{{.Export}}"}, common...)...).Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	files := strings.Split(strings.TrimSpace(string(out)), "\n")
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(files[slices.Index(common, path)])
	})
	pkgs := map[string]*types.Package{}
	for _, path := range common {
		if pkgs[path], err = reader.Import(path); err != nil {
			return nil, err
		}
	}
	return pkgs, nil
})
