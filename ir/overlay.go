package ir

import (
	"io/fs"
	"os"
)

// An Overlay maps the absolute names of files to those of the files that the
// build reads in their place, as the go command's flag -overlay does. An empty
// name stands for a file that is deleted. Read all source text through one.
type Overlay map[string]string

// Actual returns the name of the file that holds the text of the one named.
func (o Overlay) Actual(name string) string {
	if actual, replaced := o[name]; replaced {
		return actual
	}
	return name
}

// ReadFile returns the text that the build sees in a file.
func (o Overlay) ReadFile(name string) ([]byte, error) {
	actual := o.Actual(name)
	if actual == "" {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return os.ReadFile(actual)
}
