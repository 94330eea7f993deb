package shapes

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

type upload struct{ Name, Note string }

var errName = errors.New("bad name")

func (u *upload) normalise() error {
	if u == nil {
		return errName
	}
	if u.Name = strings.TrimSpace(u.Name); !word.MatchString(u.Name) {
		return errName
	}
	return nil
}

func InPlace(r *http.Request) {
	u := &upload{Name: r.FormValue("a")}
	if u.normalise() == nil {
		os.Open(Root + "/" + u.Name) // clean
	} else {
		os.Open(Root + "/" + u.Name) // taint: path
	}
}

func built(r *http.Request) (*upload, error) {
	u := &upload{r.FormValue("a"), r.FormValue("b")}
	if !word.MatchString(u.Name) {
		return nil, errName
	}
	return u, nil
}

func decoded(r *http.Request) (u upload, err error) {
	if err = json.NewDecoder(r.Body).Decode(&u); err == nil && !word.MatchString(u.Name) {
		err = errName
	}
	return u, err
}

func FromAHelper(r *http.Request) {
	if u, err := built(r); err == nil {
		os.Open(Root + "/" + u.Name) // clean
		os.Open(Root + "/" + u.Note) // taint: path
	}
	u, err := decoded(r)
	os.Open(Root + "/" + u.Name) // taint: path
	if err == nil {
		os.Open(Root + "/" + u.Name) // clean
		os.Open(Root + "/" + u.Note) // taint: path
	}
}

func AllCheckedFirst(z *zip.Reader) {
	for _, f := range z.File {
		if !filepath.IsLocal(f.Name) {
			return
		}
	}
	for _, f := range z.File {
		os.Create(filepath.Join(Root, f.Name))    // clean
		os.Create(filepath.Join(Root, f.Comment)) // taint: path
	}
}

func SomeSkippedFirst(z *zip.Reader) {
	for _, f := range z.File {
		if !filepath.IsLocal(f.Name) {
			continue
		}
		os.Stat(filepath.Join(Root, f.Name)) // clean
	}
	for _, f := range z.File {
		os.Create(filepath.Join(Root, f.Name)) // taint: path
	}
}
