package main

import (
	"net/http"
	"os"

	"github.com/gorilla/mux"
)

func main() {
	router := mux.NewRouter()
	router.HandleFunc("/{f}", func(w http.ResponseWriter, r *http.Request) {
		os.Open(mux.Vars(r)["f"]) // taint: path
		os.Open("/srv/index")     // clean
	}).Methods("GET")
	http.ListenAndServe("127.0.0.1:8080", router)
}
