// Package web has a source, and cannot see any store.
package web

import (
	"net/http"

	"layers/orders"
)

func Routes(s orders.Service) {
	http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s.Search("name", r.FormValue("owner"))
		s.Receipt(r.FormValue("name"))
	})
}
