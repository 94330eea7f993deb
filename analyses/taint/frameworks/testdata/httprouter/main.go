package main

import (
	"net/http"
	"os"

	"github.com/julienschmidt/httprouter"
)

func main() {
	router := httprouter.New()
	router.GET("/a/*f", func(w http.ResponseWriter, r *http.Request, params httprouter.Params) {
		http.Get(params.ByName("f")[1:]) // taint: ssrf
		os.Open("/srv/a")                // clean
	})
	router.HandlerFunc("GET", "/b/*f", func(w http.ResponseWriter, r *http.Request) {
		os.Open(httprouter.ParamsFromContext(r.Context())[0].Value) // taint: path
	})
}
