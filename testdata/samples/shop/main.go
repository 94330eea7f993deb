// Shop is a small service with one SQL injection, which crosses three packages.
package main

import (
	"database/sql"
	"log"
	"net/http"

	"github.com/sparseflow/sparseflow/testdata/samples/shop/api"
	"github.com/sparseflow/sparseflow/testdata/samples/shop/catalog"
	"github.com/sparseflow/sparseflow/testdata/samples/shop/store"
)

func main() {
	db, err := sql.Open("postgres", "")
	if err != nil {
		log.Fatal(err)
	}
	server := &api.Server{Catalog: catalog.New(store.SQL{DB: db})}
	http.HandleFunc("GET /products", server.Search)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
