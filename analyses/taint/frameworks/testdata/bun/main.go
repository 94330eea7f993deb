package main

import (
	"net/http"

	"github.com/uptrace/bun"
)

func handle(db *bun.DB, either bun.IDB, r *http.Request) {
	s := r.FormValue("s")
	db.NewSelect().Where("name = '" + s + "'")     // taint: sql
	db.NewSelect().Where("? = ?", bun.Ident(s), s) // clean
	db.NewSelect().Where("?", bun.Safe(s))         // taint: sql
	db.NewSelect().OrderExpr(s)                    // taint: sql
	db.NewSelect().Order(s).Column(s)              // clean
	db.NewUpdate().Set(s)                          // taint: sql
	db.NewRaw("SELECT " + s)                       // taint: sql
	db.ExecContext(r.Context(), "SELECT ?", s)     // clean
	either.ExecContext(r.Context(), "SELECT "+s)   // taint: sql
}

func main() {}
