// Package api serves the shop over HTTP.
package api

import (
	"net/http"

	"github.com/sparseflow/sparseflow/testdata/samples/shop/catalog"
)

type Server struct{ Catalog *catalog.Catalog }

func (s *Server) Search(w http.ResponseWriter, r *http.Request) {
	query := catalog.Query{
		Text:  r.FormValue("q"),
		Brand: r.FormValue("brand"),
		Sort:  r.FormValue("sort"),
	}
	if err := s.Catalog.Search(query); err != nil {
		http.Error(w, "search failed", http.StatusInternalServerError)
	}
}
