// Only this package sees both the service and its store.
package main

import (
	"net/http"

	"layers/disk"
	"layers/orders"
	"layers/web"
)

func main() {
	service := orders.New(disk.New())
	http.HandleFunc("/search", func(w http.ResponseWriter, r *http.Request) {
		service.Search(r.FormValue("sort"), "me")    // taint: sql
		service.Search("name", r.FormValue("owner")) // clean
	})
	web.Routes(service) // taint: path
}
