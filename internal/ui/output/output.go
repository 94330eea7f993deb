// Package output holds what the commands' formats share.
package output

import (
	"encoding/json"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

var workingDir = sync.OnceValue(func() string {
	dir, err := os.Getwd()
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)
})

// Path returns a file's name relative to the working directory, if it lies beneath it.
func Path(name string) string { return strings.TrimPrefix(name, workingDir()) }

// A location is a position in a JSON record. What is not known is left out.
type location struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Col  int    `json:"col,omitempty"`
}

func locationOf(at token.Position) location { return location{Path(at.Filename), at.Line, at.Column} }

// JSONLines returns an encoder that writes one object to a line.
func JSONLines(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Incomplete returns what ends the summary line of a run that failed in part.
func Incomplete(failure error) string {
	if failure == nil {
		return ""
	}
	return "; incomplete: not everything was analysed"
}
