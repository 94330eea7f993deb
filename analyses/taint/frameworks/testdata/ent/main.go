package main

import (
	"net/http"

	"entgo.io/ent/dialect/sql"
)

func handle(driver *sql.Driver, selector *sql.Selector, r *http.Request) {
	s := r.FormValue("s")
	selector.Where(sql.ExprP("name = '" + s + "'")) // taint: sql
	selector.Where(sql.ExprP("name = ?", s))        // clean
	selector.OrderBy(s)                             // taint: sql
	selector.Where(sql.P(func(b *sql.Builder) {
		b.WriteString(s) // taint: sql
		b.Arg(s)         // clean
	}))
	query, args := sql.Select("id").Where(sql.EQ("name", s)).Query()
	driver.Query(r.Context(), query, args, nil)     // clean
	driver.Exec(r.Context(), "SELECT "+s, nil, nil) // taint: sql
}

func main() {}
