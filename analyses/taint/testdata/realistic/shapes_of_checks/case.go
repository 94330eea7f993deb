// Checks that are made in a helper, in a loop or on another form of the value.
package shapes

import (
	"database/sql"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var (
	db         *sql.DB
	Root, Site string
	Allowed    []string
	word       = regexp.MustCompile(`^[a-z]+$`)
	release    = regexp.MustCompile(`^v([0-9]+)/(.*)$`)
	forbidden  = []string{"..", "/", `\`}
	images     = map[string]bool{"image/png": true, "image/gif": true}
	drawings   = map[string]bool{"image/png": true, "image/svg+xml": true}
)

func table(name string) (string, error) {
	if !word.MatchString(name) {
		return name, errors.New("bad name")
	}
	return name, nil
}

func bucket(path string) (name string, err error) {
	if name = "files"; path == "/" {
		return
	}
	if name, _, _ = strings.Cut(path[1:], "/"); word.MatchString(name) {
		err = db.Ping()
	} else {
		err = fmt.Errorf("bad bucket %s", name)
	}
	return
}

func BesideAnError(r *http.Request) {
	if name, err := table(r.FormValue("a")); err == nil {
		db.Query("SELECT * FROM " + name) // clean
	} else {
		db.Query("SELECT * FROM " + name) // taint: sql
	}
	name, err := bucket(r.URL.Path)
	db.Query("SELECT * FROM " + name) // taint: sql
	if err == nil {
		db.Query("SELECT * FROM " + name) // clean
	}
}

func AgainstAList(r *http.Request) {
	a, b, c := r.FormValue("a"), r.FormValue("b"), r.FormValue("c")
	for _, bad := range forbidden {
		if strings.Contains(a, bad) {
			return
		}
		os.RemoveAll(Root + "/" + a) // taint: path
	}
	os.RemoveAll(Root + "/" + a) // clean
	for _, bad := range []string{"~", "/"} {
		if strings.Contains(strings.ToLower(b), bad) || strings.Contains(c, bad) {
			return
		}
	}
	os.Open(Root + "/" + c)      // clean
	os.RemoveAll(Root + "/" + c) // taint: path
}

func ListLeftEarly(r *http.Request) {
	a, b := r.FormValue("a"), r.FormValue("b")
	for _, bad := range forbidden {
		if strings.Contains(a, bad) {
			break
		}
	}
	os.Open(Root + "/" + a) // taint: path
	for _, bad := range forbidden {
		if len(bad) == len(Site) && strings.Contains(b, bad) {
			return
		}
	}
	os.Open(Root + "/" + b) // taint: path
}

func ByFunction(r *http.Request) {
	a := r.FormValue("a")
	if strings.IndexFunc(a, func(c rune) bool { return c < 'a' || c > 'z' }) < 0 {
		db.Query("SELECT * FROM " + a) // clean
	}
	if strings.IndexFunc(a, unicode.IsSpace) < 0 {
		db.Query("SELECT * FROM " + a) // taint: sql
	}
}

func Groups(r *http.Request) {
	a := r.FormValue("a")
	if m := release.FindStringSubmatch(a); m != nil {
		os.Open(Root + "/" + m[1]) // clean
		os.Open(Root + "/" + m[2]) // taint: path
	}
	os.Open(Root + "/" + word.FindString(a)) // clean
	if word.FindStringSubmatch(a) != nil {
		os.Open(Root + "/" + a) // clean
	}
}

func Parts(w http.ResponseWriter, r *http.Request) {
	a := r.FormValue("a")
	if word.MatchString(strings.TrimSuffix(a, " DESC")) {
		db.Query("SELECT 1 ORDER BY " + a) // clean
	}
	if filepath.IsLocal(strings.TrimPrefix(a, "/")) {
		os.Open(a) // taint: path
	}
	if end := strings.IndexAny(a, "<>"); end >= 0 {
		fmt.Fprintf(w, "<p>%s</p>", a[:end])                // clean
		fmt.Fprintf(w, "<p>%s</p>", r.FormValue("b")[:end]) // taint: xss
	}
}

func CheckedTwice(r *http.Request) {
	name := r.FormValue("a")
	file := Root + "/" + name
	if strings.HasSuffix(file, "txt") && word.MatchString(name) {
		os.Open(file) // clean
	}
}

func isListed(address string) bool {
	given, err := url.Parse(address)
	for i := 0; err == nil && i < len(Allowed); i++ {
		if given.String() == Allowed[i] {
			return true
		}
	}
	return false
}

func isOurs(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host == Site
}

func Respelled(w http.ResponseWriter, r *http.Request) {
	if a := r.FormValue("a"); isListed(a) {
		http.Get(a) // clean
	}
	u, _ := url.Parse(r.FormValue("b"))
	if isOurs(u.String()) {
		http.Redirect(w, r, u.String(), http.StatusFound) // clean
	}
	if strings.HasPrefix(u.String(), "https://") {
		http.Redirect(w, r, u.String(), http.StatusFound) // taint: redirect
	}
}

func Served(w http.ResponseWriter, r *http.Request) {
	http.ServeFile(w, r, filepath.Join(Root, r.URL.Path))       // clean
	http.ServeFile(w, r, filepath.Join(Root, r.URL.Path[1:]))   // clean
	http.ServeFile(w, r, filepath.Join(Root, r.FormValue("a"))) // taint: path
	os.Open(filepath.Join(Root, r.URL.Path))                    // taint: path
}

func ListedType(w http.ResponseWriter, r *http.Request) {
	declared := r.FormValue("type")
	if name, _, _ := mime.ParseMediaType(declared); !images[name] {
		declared = "application/octet-stream"
	}
	w.Header().Set("Content-Type", declared)
	fmt.Fprint(w, r.FormValue("a")) // clean
}

func ListedPage(w http.ResponseWriter, r *http.Request) {
	declared := r.FormValue("type")
	if !drawings[declared] {
		declared = "application/octet-stream"
	}
	w.Header().Set("Content-Type", declared)
	fmt.Fprint(w, r.FormValue("a")) // taint: xss
}

func NoScripts(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", "default-src 'none'; img-src 'self'")
	fmt.Fprint(w, r.FormValue("a")) // clean
}

func SomeScripts(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'unsafe-inline'; sandbox allow-scripts")
	fmt.Fprint(w, r.FormValue("a")) // taint: xss
}

func isOrder(key string) bool {
	if strings.HasPrefix(key, "random_") {
		_, err := strconv.Atoi(key[len("random_"):])
		return err == nil
	}
	return key == "name"
}

func AfterAPrefix(r *http.Request) {
	a := r.FormValue("a")
	if isOrder(a) {
		db.Query("SELECT 1 ORDER BY " + a) // clean
	}
	if word.MatchString(a[7:]) {
		db.Query("SELECT 1 ORDER BY " + a) // taint: sql
	}
	if filepath.Clean("/"+a) == "/"+a {
		os.RemoveAll(filepath.Join(Root, a)) // clean
	}
	if "/"+a != Site {
		os.RemoveAll(filepath.Join(Root, a)) // taint: path
	}
}

func climbs(path string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if segment == "" {
			return true
		}
		if segment == ".." {
			return true
		}
	}
	return false
}

func checkSegments(path string) error {
	for segment := range strings.SplitSeq(path, "/") {
		if !word.MatchString(segment) {
			return fmt.Errorf("bad segment %q", segment)
		}
	}
	return nil
}

func Segments(r *http.Request) {
	if c := r.FormValue("c"); checkSegments(c) == nil {
		os.Open(filepath.Join(Root, c)) // clean
	} else {
		os.Open(filepath.Join(Root, c)) // taint: path
	}
	a, b := r.FormValue("a"), r.FormValue("b")
	if climbs(a) {
		os.Open(filepath.Join(Root, a)) // taint: path
	} else {
		os.Open(filepath.Join(Root, a)) // clean
	}
	for segment := range strings.SplitSeq(b, "/") {
		if segment == "" {
			break
		}
		if segment == ".." {
			return
		}
	}
	os.Open(filepath.Join(Root, b)) // taint: path
}
