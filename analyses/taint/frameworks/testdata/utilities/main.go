package main

import (
	"io"
	"net/http"
	"os"

	securejoin "github.com/cyphar/filepath-securejoin"
	"github.com/go-resty/resty/v2"
	"github.com/microcosm-cc/bluemonday"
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

func fetch(client *resty.Client, r *http.Request) {
	s := r.FormValue("s")
	client.R().Get(s)                                                          // taint: ssrf
	response, _ := client.R().SetQueryParam("q", s).Get("https://a.test/" + s) // clean
	os.Open(response.String())                                                 // clean
}

func main() {}
