// Functions take a request that may be on its way in or out.
package main

import (
	"log"
	"net/http"
	"net/url"
	"os"
)

func describe(req *http.Request) string { return req.URL.Path }

func both(w http.ResponseWriter, r *http.Request) {
	out, _ := http.NewRequest("GET", "https://a.example/x", nil)
	os.Open(describe(out)) // clean
	os.Open(describe(r))   // taint: path
}

type signer struct{ next http.RoundTripper }

func (s signer) RoundTrip(req *http.Request) (*http.Response, error) {
	req.Header.Set("X-Sig", "1")
	return s.next.RoundTrip(req) // clean
}

var client = &http.Client{Transport: signer{http.DefaultTransport}}

func send(req *http.Request) {
	client.Do(req) // clean
}

func relay(w http.ResponseWriter, r *http.Request) {
	out, _ := http.NewRequestWithContext(r.Context(), r.Method, "https://a.example/x", r.Body)
	out.Header = r.Header.Clone()
	q := out.URL.Query()
	q.Set("s", r.FormValue("s"))
	out.URL.RawQuery = q.Encode()
	send(out)
}

func cloned(w http.ResponseWriter, r *http.Request) {
	out := r.Clone(r.Context())
	out.URL, _ = url.Parse("https://a.example/x")
	client.Do(out) // clean
}

func rebound(w http.ResponseWriter, r *http.Request) {
	out, _ := http.NewRequest("GET", "https://a.example/x", nil)
	out.Header.Set("X", r.FormValue("s"))
	client.Do(out.WithContext(r.Context())) // clean
	theirs, _ := http.NewRequest("GET", r.FormValue("u"), nil)
	client.Do(theirs.WithContext(r.Context())) // taint: ssrf
}

type api struct{ base string }

func (a *api) get(path string) {
	client.Get(a.base + "/v1/" + path) // clean
}

func fromEnv(w http.ResponseWriter, r *http.Request) { (&api{os.Getenv("API")}).get(r.FormValue("id")) }

func resolved(w http.ResponseWriter, r *http.Request) {
	base, _ := url.Parse("https://a.example/")
	u, _ := base.Parse(r.FormValue("u"))
	client.Get(u.String())                               // taint: ssrf
	client.Get(base.JoinPath(r.FormValue("p")).String()) // clean
	client.Get(base.String())                            // clean
}

func redirects(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, "/"+r.FormValue("p"), http.StatusFound)       // taint: redirect
	http.Redirect(w, r, "/items/"+r.FormValue("p"), http.StatusFound) // taint: redirect
	http.Redirect(w, r, "https://"+r.Host+"/", http.StatusFound)      // clean
}

func main() {
	http.HandleFunc("/both", both)
	http.HandleFunc("/relay", relay)
	http.HandleFunc("/cloned", cloned)
	http.HandleFunc("/rebound", rebound)
	http.HandleFunc("/fromEnv", fromEnv)
	http.HandleFunc("/resolved", resolved)
	http.HandleFunc("/redirects", redirects)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
