package main

import (
	"net/http"
	"os"

	"github.com/go-chi/chi/v5"
)

func main() {
	router := chi.NewRouter()
	router.Route("/files", func(router chi.Router) {
		router.Get("/{f:.*}/{name}", func(w http.ResponseWriter, r *http.Request) {
			os.Open(chi.URLParam(r, "f"))                         // taint: path
			os.Open(chi.URLParamFromCtx(r.Context(), "f"))        // taint: path
			os.Open(chi.RouteContext(r.Context()).URLParam("f"))  // taint: path
			os.Open(chi.RouteContext(r.Context()).RoutePattern()) // clean
			os.Open(chi.URLParam(r, "name"))                      // clean
			os.RemoveAll(chi.URLParam(r, "name"))                 // taint: path
		})
	})
	http.ListenAndServe("127.0.0.1:8080", router)
}
