package main

import (
	"net/http"

	"github.com/go-pg/pg/v10"
)

func handle(db *pg.DB, r *http.Request) {
	s := r.FormValue("s")
	db.Model().Where("name = '" + s + "'") // taint: sql
	db.Model().Where("name = ?", s)        // clean
	db.Model().Where("?", pg.Safe(s))      // taint: sql
	db.Model().OrderExpr(s)                // taint: sql
	db.Exec("SELECT " + s)                 // taint: sql
	db.Query(nil, "SELECT ?", s)           // clean
}

func main() {}
