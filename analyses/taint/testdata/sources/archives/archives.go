package archives

import (
	"archive/tar"
	"archive/zip"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

func Spread(bundle *zip.Reader, into string) {
	for _, item := range bundle.File {
		os.Create(filepath.Join(into, item.Name)) // taint: path
	}
}

func Unzip(name, into string) {
	bundle, _ := zip.OpenReader(name)
	for _, item := range bundle.File {
		os.MkdirAll(filepath.Join(into, item.Name), 0o700) // taint: path
		if filepath.IsLocal(item.Name) {
			os.Create(filepath.Join(into, item.Name)) // clean
		}
	}
}

func Walk(bundle *zip.Reader, into string) {
	fs.WalkDir(bundle, ".", func(name string, _ fs.DirEntry, _ error) error {
		return os.Mkdir(filepath.Join(into, name), 0o700) // clean
	})
}

func Apply(item *zip.File, into string) {
	body, _ := item.Open()
	var plan struct{ Target string }
	json.NewDecoder(body).Decode(&plan)
	os.WriteFile(filepath.Join(into, plan.Target), nil, 0o600) // taint: path
}

func Untar(r io.Reader, into string) {
	for archive := tar.NewReader(r); ; {
		header, err := archive.Next()
		if err != nil {
			return
		}
		os.Create(filepath.Join(into, header.Name)) // taint: path
		if !filepath.IsLocal(header.Name) {
			continue
		}
		os.Create(filepath.Join(into, header.Name))                   // clean
		os.Symlink(header.Linkname, filepath.Join(into, header.Name)) // taint: path
		list, _ := io.ReadAll(archive)
		os.Remove(string(list)) // taint: path
	}
}

func Pack(w *tar.Writer, info fs.FileInfo, name string) {
	header, _ := tar.FileInfoHeader(info, "")
	header.Name = name
	w.WriteHeader(header)
	os.Open(header.Name) // clean
	made := &zip.FileHeader{Name: name}
	os.Open(made.Name) // clean
}

func Add(w *tar.Writer, header *tar.Header) {
	os.Open(header.Name) // clean
}
