// The host of a URL matters, and its path, query and headers do not.
package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"strings"
	"time"
)

var client = &http.Client{Timeout: time.Second}

const api = "https://api.example"

func parts(w http.ResponseWriter, r *http.Request) {
	s := r.FormValue("s")
	client.Get(api + "/find?q=" + url.QueryEscape(s)) // clean
	client.Get(fmt.Sprintf("%s/users/%s", api, s))    // clean
	client.Get(api + s)                               // taint: ssrf
	client.Get(fmt.Sprintf("https://%s/users", s))    // taint: ssrf
	u := &url.URL{Scheme: "https", Host: "api.example", RawQuery: url.Values{"q": {s}}.Encode()}
	client.Get(u.String()) // clean
}

func headers(w http.ResponseWriter, r *http.Request) {
	req, _ := http.NewRequest("POST", api, strings.NewReader(r.FormValue("s")))
	req.Header.Set("X-Trace", r.Header.Get("X-Trace"))
	client.Do(req)              // clean
	fmt.Fprint(w, req.URL.Path) // clean
}

func rehosted(w http.ResponseWriter, r *http.Request) {
	req, _ := http.NewRequest("GET", api, nil)
	req.URL.Host = r.FormValue("host")
	client.Do(req) // taint: ssrf
}

func parsed(w http.ResponseWriter, r *http.Request) {
	u, err := url.Parse(r.FormValue("u"))
	if err != nil {
		return
	}
	client.Head(u.String())                         // taint: ssrf
	client.Do(&http.Request{Method: "GET", URL: u}) // taint: ssrf
}

func pinned(w http.ResponseWriter, r *http.Request) {
	u, _ := url.Parse(r.FormValue("u"))
	u.Scheme, u.Host = "https", "api.example"
	client.Get(u.String()) // clean
}

func answer(w http.ResponseWriter, r *http.Request) {
	resp, err := client.Get(api)
	if err == nil {
		io.Copy(w, resp.Body) // clean
	}
}

func main() {
	http.HandleFunc("/parts", parts)
	http.HandleFunc("/headers", headers)
	http.HandleFunc("/rehosted", rehosted)
	http.HandleFunc("/parsed", parsed)
	http.HandleFunc("/pinned", pinned)
	http.HandleFunc("/answer", answer)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
