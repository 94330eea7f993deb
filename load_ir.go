package sparseflow

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"github.com/sparseflow/sparseflow/internal/errlist"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/irtext"
)

// irFiles returns the absolute names of the files of IR among the patterns,
// sorted. It is an error if there are other targets too.
func irFiles(cfg Config, patterns []string) (names []string, err error) {
	other := ""
	for _, pattern := range patterns {
		name := pattern
		if !filepath.IsAbs(name) {
			name = filepath.Join(cfg.Dir, name)
		}
		if info, err := os.Stat(name); filepath.Ext(pattern) != irtext.Extension || err == nil && info.IsDir() {
			other = pattern
			continue
		}
		if name, err = filepath.Abs(name); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	if len(names) > 0 && other != "" {
		return nil, fmt.Errorf("%s is no %s file: those cannot be loaded together with Go", other, irtext.Extension)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// parseEach calls use with the packages of each file that has no error.
func parseEach(ctx context.Context, cfg Config, names []string, use func([]*ir.Package) error) error {
	parse, fset := irtext.Parse, token.NewFileSet()
	if cfg.NoSSA {
		parse = irtext.ParseAsWritten
	}
	var errs []error
	for i, name := range names {
		if err := ctx.Err(); err != nil {
			return err
		}
		var pkgs []*ir.Package
		text, err := readRegular(name)
		if err == nil {
			pkgs, err = parse(fset, name, text)
		}
		if cfg.Progress != nil {
			cfg.Progress(i+1, len(names))
		}
		if err != nil {
			errs = append(errs, err)
		} else if err := use(pkgs); err != nil {
			return err
		}
	}
	return errlist.Join(errs...)
}

// readRegular refuses a pipe or a device, which may never end, and which could
// not be read again to show the source.
func readRegular(name string) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New(name + " is not a regular file")
	}
	return os.ReadFile(name)
}
