// Fixes in the shapes that real ones have, each beside a twin that falls short.
package fixes

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	db             *sql.DB
	Root, Scheme   string
	posixWord      = regexp.MustCompilePOSIX(`^[a-z]+$`)
	notWord        = regexp.MustCompile(`[^a-zA-Z0-9_]+`)
	allowedColumns = map[string]bool{"id": true, "name": true}
)

func SlashAfterBoth(w http.ResponseWriter, r *http.Request) {
	p := filepath.Join(Root, r.FormValue("f"))
	if strings.HasPrefix(filepath.Clean(p)+"/", filepath.Clean(Root)+string(os.PathSeparator)) {
		os.RemoveAll(p) // clean
	}
}

func CheckedAbsoluteCopy(w http.ResponseWriter, r *http.Request) {
	p := Root + "/" + r.FormValue("f")
	if abs, err := filepath.Abs(p); err == nil && strings.HasPrefix(abs, Root+"/") {
		os.Open(p) // clean
	}
	if strings.HasPrefix(p, Root+"/") {
		os.Open(p) // taint: path
	}
}

func within(root, name string) bool {
	rel, err := filepath.Rel(root, filepath.Join(root, name))
	return err == nil && rel != ".." && !strings.HasPrefix(rel, ".."+string(filepath.Separator))
}

func Relative(w http.ResponseWriter, r *http.Request) {
	if name := r.FormValue("f"); within(Root, name) {
		os.RemoveAll(filepath.Join(Root, name)) // clean
		os.RemoveAll(name)                      // taint: path
	}
}

func CleanedFirst(w http.ResponseWriter, r *http.Request) {
	name := filepath.Clean(r.FormValue("f"))
	if strings.HasPrefix(name, "..") {
		return
	}
	os.Open(filepath.Join(Root, name)) // clean
	os.Open(name)                      // taint: path
	if !filepath.IsAbs(name) {
		os.Open(name) // clean
	}
}

func Segments(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("f")
	for _, segment := range strings.Split(name, "/") {
		if segment == ".." {
			return
		}
	}
	os.Open(filepath.Join(Root, name)) // clean
	os.Open(name)                      // taint: path
}

func ListedSegments(w http.ResponseWriter, r *http.Request) {
	if name := r.FormValue("f"); !slices.Contains(strings.Split(name, "/"), "..") {
		os.Open(filepath.Join(Root, name)) // clean
	}
}

func IsItsOwnBase(w http.ResponseWriter, r *http.Request) {
	if name := r.FormValue("f"); name == filepath.Base(name) {
		os.Create(filepath.Join(Root, name))          // clean
		os.Create(filepath.Join(Root, name, "index")) // taint: path
	}
}

func Deleted(w http.ResponseWriter, r *http.Request) {
	os.Open(filepath.Join(Root, strings.ReplaceAll(r.FormValue("f"), "..", "")))       // clean
	os.Open(filepath.Join(Root, strings.ReplaceAll(r.FormValue("f"), "../", "")))      // taint: path
	os.RemoveAll(filepath.Join(Root, notWord.ReplaceAllString(r.FormValue("f"), "_"))) // clean
}

func RequestPath(w http.ResponseWriter, r *http.Request) {
	os.Open(filepath.Join(Root, path.Clean(r.URL.Path)))                                 // clean
	os.Open(filepath.Join(Root, strings.TrimPrefix(path.Clean(r.URL.Path), "/static/"))) // clean
	os.Open(filepath.Join(Root, path.Clean(strings.TrimPrefix(r.URL.Path, "/static/")))) // taint: path
	os.Open(filepath.Join(Root, r.PathValue("name")))                                    // taint: path
}

func Upload(w http.ResponseWriter, r *http.Request) {
	_, header, _ := r.FormFile("f")
	os.RemoveAll(filepath.Join(Root, "upload-"+header.Filename)) // clean
	os.RemoveAll(filepath.Join(Root, header.Filename))           // taint: path
	root, _ := os.OpenRoot(Root)
	root.Open(r.FormValue("f")) // clean
}

func Temporary(w http.ResponseWriter, r *http.Request) {
	f, _ := os.CreateTemp("", "*-"+r.FormValue("name"))
	defer os.Remove(f.Name())                  // clean
	exec.Command("sh", "-c", "file "+f.Name()) // taint: command
}

func Zone(w http.ResponseWriter, r *http.Request) {
	if addr, err := netip.ParseAddr(r.FormValue("ip")); err == nil {
		exec.Command("sh", "-c", "ping "+addr.String()) // taint: command
	}
	if ip := net.ParseIP(r.FormValue("ip")); ip != nil {
		exec.Command("sh", "-c", "ping "+ip.String()) // clean
		http.Get("http://" + ip.String())             // taint: ssrf
	}
}

func Scripts(w http.ResponseWriter, r *http.Request) {
	arg := r.FormValue("a")
	exec.Command("sh", "-c", `echo "$1"`, "sh", arg)                            // clean
	exec.Command("sh", "-c", "echo '"+strings.ReplaceAll(arg, "'", `'\''`)+"'") // clean
	exec.Command("sh", "-c", "echo "+strconv.Quote(arg))                        // taint: command
	exec.Command("python3", "report.py", arg)                                   // clean
	exec.Command("python3", "-c", "print("+arg+")")                             // taint: command
	exec.Command(filepath.Base(arg))                                            // taint: command
	if !strings.HasPrefix(arg, "-") {
		exec.Command("git", "checkout", arg) // clean
	}
	if posixWord.MatchString(arg) {
		exec.Command("sh", "-c", "echo "+arg) // taint: command
	}
}

func Options(w http.ResponseWriter, r *http.Request) {
	arg := r.FormValue("a")
	exec.Command("sh", "-c", "--", arg)      // taint: command
	exec.Command("git", "commit", "-m", arg) // clean
}

func Fields(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("f")
	for _, segment := range strings.FieldsFunc(name, func(c rune) bool { return c == '/' }) {
		if segment == ".." {
			return
		}
	}
	os.Open(filepath.Join(Root, name)) // clean
}

func TypedByIndex(w http.ResponseWriter, r *http.Request) {
	w.Header()["Content-Type"] = []string{"text/plain"}
	io.Copy(w, r.Body) // clean
	if addr, _ := netip.ParseAddr(r.FormValue("ip")); addr.Is4() {
		db.Query("SELECT '" + addr.String() + "'") // clean
	}
}

func git(args ...string) { exec.Command("git", args...) } // clean

func ThroughAHelper(w http.ResponseWriter, r *http.Request) { git("log", "--", r.FormValue("f")) }

type search struct {
	Order string `json:"order" validate:"required,oneof=asc desc"`
	Name  string `json:"name" validate:"required"`
}

func Queries(w http.ResponseWriter, r *http.Request) {
	var s search
	json.NewDecoder(r.Body).Decode(&s)
	db.Query("SELECT 1 ORDER BY id " + s.Order)                                             // clean
	db.Query("SELECT 1 ORDER BY " + s.Name)                                                 // taint: sql
	db.Query(fmt.Sprintf("SELECT 1 WHERE a = '%s'", strings.ReplaceAll(s.Name, "'", "''"))) // clean
	db.Query(fmt.Sprintf("SELECT 1 WHERE a = %s", strings.ReplaceAll(s.Name, "'", "''")))   // taint: sql
	columns := r.FormValue("columns")
	for _, column := range strings.Split(columns, ",") {
		if !allowedColumns[column] {
			return
		}
	}
	db.Query("SELECT " + columns) // clean
}

func Hosts(w http.ResponseWriter, r *http.Request) {
	http.Get(Scheme + "://" + r.FormValue("host") + "/status") // taint: ssrf
	http.Get("https://api.example" + r.URL.Path)               // clean
	http.Get("https://api.example" + r.FormValue("path"))      // taint: ssrf
	http.Get("https://" + r.Host + "/status")                  // taint: ssrf
	target := r.FormValue("url")
	u, err := url.Parse(target)
	if err != nil {
		return
	}
	if strings.HasSuffix(u.Hostname(), ".api.example") {
		http.Get(target)     // clean
		http.Get(u.String()) // clean
	}
	if strings.HasSuffix(u.Hostname(), "api.example") {
		http.Get(target) // taint: ssrf
	}
}

func isLocal(to string) bool {
	return len(to) > 0 && to[0] == '/' && (len(to) == 1 || to[1] != '/' && to[1] != '\\')
}

func Redirects(w http.ResponseWriter, r *http.Request) {
	to := r.FormValue("to")
	if isLocal(to) {
		w.Header().Set("Location", to) // clean
	}
	if strings.HasPrefix(to, "/") && !strings.HasPrefix(to, "//") {
		w.Header().Set("Location", to) // taint: redirect
		if !strings.Contains(to, `\`) {
			http.Redirect(w, r, to, http.StatusFound) // clean
		}
	}
	http.Redirect(w, r, "/"+strings.TrimLeft(r.URL.EscapedPath(), "/"), http.StatusFound) // clean
	if u, err := url.Parse(to); err == nil && !strings.HasPrefix(u.Path, "//") {
		http.Redirect(w, r, u.EscapedPath(), http.StatusFound) // clean
		http.Redirect(w, r, u.Path, http.StatusFound)          // taint: redirect
	}
	http.Redirect(w, r, "/login?next="+to, http.StatusFound)            // clean
	http.Redirect(w, r, "/items/"+url.PathEscape(to), http.StatusFound) // clean
}

func escape(s string) string {
	var b strings.Builder
	for _, c := range s {
		switch c {
		case '<':
			b.WriteString("&lt;")
		case '&':
			b.WriteString("&amp;")
		case '"':
			b.WriteString("&quot;")
		default:
			b.WriteRune(c)
		}
	}
	return b.String()
}

func Pages(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	fmt.Fprintf(w, `<p title="%s">%s</p>`, escape(s), escape(s))                    // clean
	fmt.Fprintf(w, `<p title='%s'>`, escape(s))                                     // taint: xss
	fmt.Fprintf(w, `<a href="%s">a</a>`, html.EscapeString(s))                      // taint: xss
	fmt.Fprintf(w, `<a href="/find?q=%s">a</a>`, url.QueryEscape(s))                // clean
	fmt.Fprintf(w, `<a href="%s">a</a>`, html.EscapeString("https://a.example/"+s)) // clean
	fmt.Fprintf(w, `<p onclick="f('%s')">`, html.EscapeString(s))                   // taint: xss
	fmt.Fprintf(w, `<p title=%s>`, html.EscapeString(s))                            // taint: xss
}

func Declared(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/markdown")
	io.Copy(w, r.Body) // clean
}

func Attached(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Disposition", "attachment; filename="+r.FormValue("name"))
	io.Copy(w, r.Body) // clean
}
