package main

import (
	"net/http"
	"os"

	"github.com/go-chi/chi/v5"
)

func fromContext(w http.ResponseWriter, r *http.Request) {
	route := chi.RouteContext(r.Context())
	os.Open(route.URLParams.Values[0]) // taint: path
	os.Open(route.RoutePattern())      // clean
}
