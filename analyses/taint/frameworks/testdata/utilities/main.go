package main

import (
	"io"
	"net/http"
	"os"

	"github.com/Masterminds/semver/v3"
	"github.com/bmatcuk/doublestar/v4"
	securejoin "github.com/cyphar/filepath-securejoin"
	"github.com/go-resty/resty/v2"
	"github.com/gobwas/glob"
	oldmock "github.com/golang/mock/gomock"
	"github.com/microcosm-cc/bluemonday"
	"github.com/samber/lo"
	"go.uber.org/mock/gomock"
	gosemver "golang.org/x/mod/semver"
)

func join(r *http.Request) {
	name, _ := securejoin.SecureJoin("/srv", r.FormValue("f"))
	os.Open(name) // clean
	name, _ = securejoin.SecureJoin(r.FormValue("root"), "a")
	os.Open(name) // taint: path
}

func sanitize(w http.ResponseWriter, r *http.Request) {
	text := bluemonday.UGCPolicy().Sanitize(r.FormValue("s"))
	io.WriteString(w, text) // clean
	os.Open(text)           // taint: path
}

func versions(r *http.Request) {
	v := r.FormValue("v")
	if _, err := semver.NewVersion(v); err == nil {
		os.RemoveAll("/srv/" + v) // clean
	} else {
		os.RemoveAll("/srv/" + v) // taint: path
	}
	if gosemver.IsValid(v) {
		os.RemoveAll("/srv/" + v) // clean
	}
}

func fetch(client *resty.Client, r *http.Request) {
	s := r.FormValue("s")
	client.R().Get(s)                                                          // taint: ssrf
	response, _ := client.R().SetQueryParam("q", s).Get("https://a.test/" + s) // clean
	os.Open(response.String())                                                 // clean
}

var allowed = glob.MustCompile("https://a.test/*")

func lists(r *http.Request) {
	s := r.FormValue("s")
	if allowed.Match(s) {
		http.Get(s) // clean
	}
	if glob.MustCompile(r.FormValue("pattern")).Match(s) {
		http.Get(s) // taint: ssrf
	}
	if ok, _ := doublestar.Match("https://a.test/**", s); ok {
		http.Get(s) // clean
	}
	if lo.Contains([]string{"a", "b"}, s) {
		os.Open(s) // clean
	}
	if lo.Contains(r.Form["names"], s) {
		os.Open(s) // taint: path
	}
}

func mocks(c *gomock.Controller, old *oldmock.Controller, r *http.Request) {
	os.Open(c.Call(nil, "Get", r.FormValue("s"))[0].(string))   // clean
	os.Open(old.Call(nil, "Get", r.FormValue("s"))[0].(string)) // clean
}

func main() {}
