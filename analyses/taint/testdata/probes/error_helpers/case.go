// A function's body, not its name, says whether it can return nil.
package error_helpers

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
)

// Wrap keeps nil.
func Wrap(err error, text string) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", text, err)
}

func refuse(why string) error { return Wrap(errors.New(why), "refused") }

func leaky(name string) error {
	if filepath.IsLocal(name) {
		return nil
	}
	_, err := os.Getwd()
	return Wrap(err, "not local")
}

func strict(name string) error {
	if filepath.IsLocal(name) {
		return nil
	}
	return refuse("not local")
}

func Read(w http.ResponseWriter, r *http.Request) {
	if name := r.FormValue("f"); leaky(name) == nil {
		os.ReadFile(name) // taint: path
	}
	if name := r.FormValue("g"); strict(name) == nil {
		os.ReadFile(name) // clean
	}
}
