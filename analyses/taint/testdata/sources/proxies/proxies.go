package proxies

import (
	"net/http"
	"net/http/httputil"
	"net/url"
)

var Director = &httputil.ReverseProxy{Director: func(r *http.Request) {
	r.URL.Scheme = "http"
	r.URL.Host = r.URL.Query().Get("h") // taint: ssrf
}}

var Rewrite = &httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) {
	target, _ := url.Parse(p.In.URL.Query().Get("h"))
	p.SetURL(target)   // taint: ssrf
	p.Out.URL = target // taint: ssrf
}}

type backend struct{ host string }

func (b backend) direct(r *http.Request) {
	r.URL.Host = b.host                              // clean
	r.URL = &url.URL{Host: b.host, Path: r.URL.Path} // clean
}

var Fixed = &httputil.ReverseProxy{Director: backend{"10.0.0.1"}.direct}

func Absolute(w http.ResponseWriter, r *http.Request) {
	r.URL.Host = r.Header.Get("X-Forwarded-Host") // clean
}
