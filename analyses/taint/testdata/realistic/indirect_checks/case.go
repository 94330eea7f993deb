// A check counts though it is made on another form of the value.
package indirect_checks

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"strings"
)

const root = "/srv/files"

// canonical follows the links in as much of a path as exists.
func canonical(name string) (string, error) {
	dir, missing := filepath.Clean(name), ""
	for dir != "/" && dir != "." {
		if _, err := os.Lstat(dir); err == nil { // clean
			break
		}
		dir, missing = filepath.Dir(dir), filepath.Join(filepath.Base(dir), missing)
	}
	dir, err := filepath.EvalSymlinks(dir)
	return filepath.Join(dir, missing), err
}

func isInside(name string) bool {
	full, err := canonical(name)
	return err == nil && (full == root || strings.HasPrefix(full, root+"/"))
}

func startsLikeRoot(name string) bool {
	full, err := canonical(name)
	return err == nil && strings.HasPrefix(full, root)
}

func lastOf(name string) string { return filepath.Base(name) }

func Canonical(w http.ResponseWriter, r *http.Request) {
	if name := filepath.Join(root, r.FormValue("a")); isInside(name) {
		os.ReadFile(name) // clean
	}
	if name := filepath.Join(root, r.FormValue("b")); startsLikeRoot(name) {
		os.ReadFile(name) // taint: path
	}
	if name := r.FormValue("c"); lastOf(name) == "index.html" {
		os.ReadFile(name) // taint: path
	}
}

func isClean(name string) bool { return path.Clean("/"+name) == "/"+name }

func SameWhenCleaned(w http.ResponseWriter, r *http.Request) {
	if name := r.FormValue("a"); isClean(name) {
		os.MkdirAll(filepath.Join(root, name), 0o700) // clean
	}
	if name := r.FormValue("b"); path.Clean(name) == name {
		os.ReadFile(filepath.Join(root, name)) // taint: path
	}
}

func isInternal(ip net.IP) bool { return ip.IsLoopback() || ip.IsPrivate() || ip.IsLinkLocalUnicast() }

func vet(target string) error {
	u, err := url.Parse(target)
	if err != nil {
		return err
	}
	host := u.Hostname()
	if ip := net.ParseIP(host); ip != nil {
		if isInternal(ip) {
			return errors.New("internal address")
		}
		return nil
	}
	ips, err := net.LookupIP(host)
	if err != nil {
		return err
	}
	for _, ip := range ips {
		if isInternal(ip) {
			return errors.New("internal name")
		}
	}
	return nil
}

func Addresses(w http.ResponseWriter, r *http.Request) {
	if target := r.FormValue("a"); vet(target) == nil {
		http.Get(target)                              // clean
		http.Redirect(w, r, target, http.StatusFound) // taint: redirect
	}
	host := r.FormValue("b")
	if ip := net.ParseIP(host); ip == nil || !isInternal(ip) {
		http.Get("http://" + host + "/") // taint: ssrf
	}
	if !isInternal(net.ParseIP(host)) { // a name is no address
		http.Get("http://" + host + "/") // taint: ssrf
	}
	if _, err := net.LookupIP(host); err == nil {
		http.Get("http://" + host + "/") // taint: ssrf
	}
}

func hostOf(target string) string {
	u, err := url.Parse(target)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Hostname())
}

func hostByHand(target string) string {
	_, rest, _ := strings.Cut(target, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

func schemeOf(target string) string {
	u, _ := url.Parse(target)
	return u.Scheme
}

func pathOf(target string) string {
	u, _ := url.Parse(target)
	return u.Path
}

func kindOf(name string) string   { return name[strings.LastIndex(name, ".")+1:] }
func bucketOf(name string) string { return strings.SplitN(name, "/", 2)[0] }
func resolved(name string) string { return filepath.Join(root, name) }

func PiecesByHelper(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("a")
	if kindOf(s) == "png" {
		os.Open(root + "/" + s) // taint: path
		http.Get(s)             // taint: ssrf
	}
	if bucketOf(s) == "public" {
		os.Open(root + "/" + s) // taint: path
	}
	if lastOf(s) == "a.png" || schemeOf(s) == "https" {
		http.Get(s) // taint: ssrf
	}
	if strings.HasPrefix(pathOf(s), "/avatars/") {
		http.Get(s) // taint: ssrf
	}
	if strings.HasPrefix(resolved(s), root+"/") {
		os.Open(filepath.Join(root, s)) // clean
		os.Open(s)                      // taint: path
	}
	if hostByHand(s) == "api.example.com" {
		http.Get(s) // clean (false alarm: ssrf)
	}
}

func HostByHelper(w http.ResponseWriter, r *http.Request) {
	if target := r.FormValue("a"); hostOf(target) == "api.example.com" {
		http.Get(target) // clean
		os.Open(target)  // taint: path
	}
}

type order struct{ Folder, Note string }

func (o *order) problems() (found []string) {
	if !filepath.IsLocal(o.Folder) {
		found = append(found, "folder")
	}
	if o.Note == "" {
		found = append(found, "note")
	}
	return found
}

func ListOfProblems(w http.ResponseWriter, r *http.Request) {
	o := &order{r.FormValue("folder"), r.FormValue("note")}
	if len(o.problems()) > 0 {
		return
	}
	os.ReadFile(o.Folder) // clean
	os.ReadFile(o.Note)   // taint: path
}

func RequestsInALoop(w http.ResponseWriter, r *http.Request) {
	r.ParseForm()
	for _, id := range r.Form["id"] {
		fixed, _ := http.NewRequest("GET", fmt.Sprintf("https://api.example.com/lists/%s", id), nil)
		http.DefaultClient.Do(fixed) // clean
		chosen, _ := http.NewRequest("GET", id, nil)
		http.DefaultClient.Do(chosen) // taint: ssrf
	}
}

type Site struct{ Host, Base, Hook string }

var site Site

func FromTheSettings(w http.ResponseWriter, r *http.Request) {
	u := url.URL{Scheme: "https", Host: site.Host, Path: r.URL.Path}
	http.Redirect(w, r, u.String(), http.StatusFound) // clean
}

func (s *Site) Placeholders(w http.ResponseWriter, r *http.Request) {
	fill := strings.NewReplacer("{text}", url.QueryEscape(r.FormValue("text")))
	http.Get(fill.Replace(s.Hook))            // clean
	http.Get(fill.Replace("https://{text}/")) // taint: ssrf
}

func DirectoryIsInside(w http.ResponseWriter, r *http.Request) {
	if name := filepath.Join(root, r.FormValue("a")); isInside(filepath.Dir(name)) {
		os.RemoveAll(name) // clean
	}
	if name := filepath.Join(root, r.FormValue("b")); strings.HasPrefix(filepath.Dir(name), root+"/") {
		os.RemoveAll(name) // clean
	}
	if name := root + "/" + r.FormValue("c"); filepath.Dir(name) == root { // it may end in ".."
		os.RemoveAll(name) // taint: path
	}
}

func BehindAProxy(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, "https://"+r.Header.Get("X-Forwarded-Host")+"/", http.StatusFound) // clean
	http.Redirect(w, r, r.Header.Get("Referer"), http.StatusFound)                         // taint: redirect
	http.Redirect(w, r, "https://"+r.FormValue("host"), http.StatusFound)                  // taint: redirect
	http.Get("https://" + r.Header.Get("X-Forwarded-Host"))                                // taint: ssrf
}

func staysUnder(base, name string) bool {
	base, _ = filepath.Abs(base)
	full, _ := filepath.Abs(filepath.Join(base, filepath.Clean(name)))
	rel, err := filepath.Rel(base, full)
	return err == nil && !strings.HasPrefix(rel, "..")
}

func CleanedTwice(w http.ResponseWriter, r *http.Request) {
	if name := filepath.Clean(r.FormValue("a")); staysUnder(root, name) {
		os.Open(filepath.Join(root, name)) // clean
	}
	if name := r.FormValue("b"); staysUnder(root, name) { // "/../a" is cleaned to "/a"
		os.Open(filepath.Join(root, name)) // taint: path
	}
}

func (s *Site) RunHook(w http.ResponseWriter, r *http.Request) {
	words := strings.Fields(s.Hook)
	for i := range words {
		words[i] = os.Expand(words[i], r.FormValue)
	}
	exec.Command(words[0], words[1:]...)                     // clean
	exec.Command("sh", "-c", os.Expand(s.Hook, r.FormValue)) // taint: command
}

func Create(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Location", r.FormValue("name")) // clean
	w.WriteHeader(http.StatusCreated)
}

func CreateOrMove(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Location", r.FormValue("name")) // taint: redirect
	status := http.StatusCreated
	if r.Method == http.MethodGet {
		status = http.StatusFound
	}
	w.WriteHeader(status)
}

func NameOfAType(w http.ResponseWriter, r *http.Request) {
	v := reflect.ValueOf(r.FormValue("a"))
	os.Open(v.Type().Name()) // clean
	os.Open(v.String())      // taint: path
}

// Nothing implements it, so each call is a guess.
type Editor interface{ Edit(string) string }

func spaced(s string) string { return s + " " }

func Guesses(e Editor, r *http.Request) {
	once := e.Edit(r.FormValue("a"))
	twice := e.Edit(once)
	exec.Command("sh", "-c", twice)         // taint: command
	exec.Command("sh", "-c", e.Edit(twice)) // taint: command (missed)
	sure := spaced(spaced(spaced(spaced(r.FormValue("b")))))
	exec.Command("sh", "-c", e.Edit(twice)+sure) // taint: command
}
