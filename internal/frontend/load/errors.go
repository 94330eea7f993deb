package load

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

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
		if n.isTarget() && !n.analysed && len(n.errs) > 0 && n.Name != "" {
			skipped = append(skipped, fmt.Errorf("%s: not analysed", n.path()))
		} else if n.isTarget() && len(n.discarded) > 0 {
			skipped = append(skipped, fmt.Errorf("%s: analysed without %s", n.path(), abridge(n.discarded)))
		}
	}
	all = append(all, skipped...)
	for i, err := range all {
		all[i] = errors.New(escaped(strings.TrimPrefix(err.Error(), l.Dir+string(filepath.Separator))))
	}
	return errlist.Join(all...)
}

func abridge(names []string) string {
	const shown = 3
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// escaped spells out the characters that a terminal would obey. A message can quote any source text.
func escaped(message string) string {
	var text strings.Builder
	for _, r := range message {
		if unicode.IsGraphic(r) || r == '\n' || r == '\t' {
			text.WriteRune(r)
		} else {
			text.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return text.String()
}
