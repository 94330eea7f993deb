package main

import (
	"net/http"
	"os"

	"github.com/gorilla/mux"
	"github.com/gorilla/schema"
)

var decoder = schema.NewDecoder()

func decode(w http.ResponseWriter, r *http.Request) {
	in := new(struct {
		Name  string `json:"-"`
		Fixed string `schema:"-"`
	})
	os.Open(mux.CurrentRoute(r).GetName()) // clean
	decoder.Decode(in, r.PostForm)
	os.Open(in.Name)  // taint: path
	os.Open(in.Fixed) // clean
}
