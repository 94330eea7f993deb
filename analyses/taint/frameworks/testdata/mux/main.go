package main

import (
	"net/http"
	"os"
	"os/exec"

	"github.com/gorilla/mux"
)

func main() {
	router := mux.NewRouter()
	router.HandleFunc("/{name}/{id:[0-9]+}/{f:.*}", func(w http.ResponseWriter, r *http.Request) {
		os.Open(mux.Vars(r)["f"])                                            // taint: path
		os.Open("/srv/index")                                                // clean
		os.RemoveAll("/srv/" + mux.Vars(r)["name"] + "/" + mux.Vars(r)["f"]) // clean
		exec.Command("sh", "-c", "kill "+mux.Vars(r)["id"])                  // clean
		exec.Command("sh", "-c", "ls "+mux.Vars(r)["name"])                  // taint: command
	}).Methods("GET")
	http.ListenAndServe("127.0.0.1:8080", router)
}
