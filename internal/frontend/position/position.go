// Package position orders places in the source, and tells whose files they are in.
package position

import (
	"cmp"
	"go/token"
	"strings"
)

// Compare orders positions by file name, line and column.
func Compare(a, b token.Position) int {
	return cmp.Or(strings.Compare(a.Filename, b.Filename), a.Line-b.Line, a.Column-b.Column)
}

// IsCgoOutput reports whether cgo wrote a file. The go command takes a user's
// file only if its name ends in ".go". What cgo wrote is an entry of the build
// cache, which has no such name, or the copy that go vet gets.
func IsCgoOutput(file *token.File) bool {
	return !strings.HasSuffix(file.Name(), ".go") || strings.HasSuffix(file.Name(), ".cgo1.go")
}
