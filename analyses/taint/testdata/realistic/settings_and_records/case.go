// What the settings or a database decide is no evidence of harm.
package settings_and_records

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
)

type Server struct {
	db          *sql.DB
	base, media string
	allowed     *regexp.Regexp
	glob        string
}

func (s *Server) request(ctx context.Context, rest string) (*http.Request, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return http.NewRequestWithContext(ctx, "GET", fmt.Sprintf("%s/v1%s", s.base, rest), nil)
}

func (s *Server) anywhere(ctx context.Context, target string) (*http.Request, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return http.NewRequestWithContext(ctx, "GET", target, nil)
}

func (s *Server) BuiltAfterAnEarlyReturn(w http.ResponseWriter, r *http.Request) {
	fixed, _ := s.request(r.Context(), "/users/"+r.FormValue("name"))
	http.DefaultClient.Do(fixed) // clean
	chosen, _ := s.anywhere(r.Context(), r.FormValue("url"))
	http.DefaultClient.Do(chosen) // taint: ssrf
}

func (s *Server) OptionalBase(w http.ResponseWriter, r *http.Request) {
	var base string
	if s.media != "" {
		base = s.base
	}
	http.Get(base + "/" + r.FormValue("name"))                          // clean
	http.Redirect(w, r, base+"/"+r.FormValue("name"), http.StatusFound) // taint: redirect
}

func Send(out *http.Request) error {
	_, err := http.DefaultClient.Do(out) // clean
	return err
}

func Forward(w http.ResponseWriter, r *http.Request) {
	http.DefaultTransport.RoundTrip(r) // taint: ssrf
}

func (s *Server) Patterns(w http.ResponseWriter, r *http.Request) {
	target := r.FormValue("url")
	if s.allowed.MatchString(target) {
		http.Get(target) // clean
	} else {
		http.Get(target) // taint: ssrf
	}
	if ok, _ := path.Match(s.glob, target); ok {
		http.Get(target) // clean
	}
	if ok, _ := regexp.MatchString(`^https://a\.example/`, target); ok {
		http.Get(target) // clean
	}
	if ok, _ := regexp.MatchString(r.FormValue("pattern"), target); ok {
		http.Get(target) // taint: ssrf
	}
}

func (s *Server) TypeFromSettings(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", s.media)
	w.Write([]byte(r.FormValue("text"))) // clean
}

func (s *Server) TypeFromData(w http.ResponseWriter, r *http.Request) {
	body := []byte(r.FormValue("text"))
	w.Header().Set("Content-Type", http.DetectContentType(body))
	w.Write(body) // taint: xss
}

func isRelative(link string) bool {
	if link != strings.TrimSpace(link) || strings.Contains(link, `\`) || strings.HasPrefix(link, "//") {
		return false
	}
	u, err := url.Parse(link)
	return err == nil && !u.IsAbs() && u.Host == ""
}

func Return(w http.ResponseWriter, r *http.Request) {
	next := r.FormValue("next")
	if isRelative(next) {
		http.Redirect(w, r, next, http.StatusFound) // clean
	}
	u, err := url.Parse(next)
	if err != nil {
		return
	}
	if u.Scheme == "" && u.Host == "" {
		http.Redirect(w, r, next, http.StatusFound) // taint: redirect
	}
	if u.Host == r.Host {
		http.Redirect(w, r, next, http.StatusFound) // clean
		http.Get(next)                              // taint: ssrf
	}
}

func (s *Server) owner(name string) (id int, err error) {
	if err := s.db.QueryRow("SELECT owner FROM repos WHERE name = ?", name).Scan(&id); err != nil {
		return 0, errors.New("no such repository")
	}
	return id, nil
}

func (s *Server) Repository(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("name")
	if _, err := s.owner(name); err != nil {
		os.Mkdir("/repos/"+name, 0o700) // taint: path
		return
	}
	os.Open("/repos/" + name)  // clean
	fmt.Fprint(w, "<p>", name) // taint: xss
}

func (s *Server) Counted(w http.ResponseWriter, r *http.Request) {
	name, n := r.FormValue("name"), 0
	if s.db.QueryRow("SELECT count(*) FROM repos WHERE name = ?", name).Scan(&n) == nil {
		os.Open("/repos/" + name) // taint: path
	}
}

type Upload struct {
	Name  string `validate:"required,excludesall=/\\"`
	Slug  string `validate:"required,slug"`
	Title string `validate:"required,max=20,excludes=<"`
}

func Tags(w http.ResponseWriter, r *http.Request) {
	u := Upload{r.FormValue("name"), r.FormValue("slug"), r.FormValue("title")}
	os.Create("/files/" + u.Name + ".txt")  // clean
	os.Create("/files/" + u.Slug + ".txt")  // clean
	os.Create("/files/" + u.Title + ".txt") // taint: path
}
