package load

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/internal/errlist"
)

const maxErrorsPerPackage = 10

// listError is what go list found wrong with a package.
type listError struct {
	Pos, Err    string
	ImportStack []string
}

func (e *listError) Error() string {
	message := strings.TrimSpace(e.Err)
	switch {
	case e.Pos != "":
		return e.Pos + ": " + message
	case len(e.ImportStack) > 1: // as of a cycle, which the message does not name
		return strings.Join(e.ImportStack, " imports ") + ": " + message
	}
	return message
}

// err returns all that went wrong, causes before their consequences.
func (l *loader) err() error {
	all := slices.Clone(l.unmatched)
	var skipped []error
	for _, n := range l.nodes {
		all = append(all, n.errs[:min(len(n.errs), maxErrorsPerPackage)]...)
		if more := len(n.errs) - maxErrorsPerPackage; more > 0 {
			all = append(all, fmt.Errorf("%s: %d more errors", n.path(), more))
		}
		if n.isTarget() && n.culprit != nil && n.culprit.owner() != n.owner() {
			skipped = append(skipped, fmt.Errorf("%s: not analysed, because %s did not load", n.path(), n.culprit.path()))
		}
	}

	all = append(all, skipped...)
	for i, err := range all {
		all[i] = errors.New(strings.TrimPrefix(err.Error(), l.Dir+string(filepath.Separator)))
	}
	return errlist.Join(all...)
}
