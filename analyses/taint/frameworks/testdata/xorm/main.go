package main

import (
	"net/http"
	"os"

	"xorm.io/builder"
	"xorm.io/xorm"
)

func handle(db *xorm.Engine, session *xorm.Session, r *http.Request) {
	s := r.FormValue("s")
	db.Table("pets").Where(s+" = ?", 1).Count() // taint: sql
	db.Where("name = ?", s).Count()             // clean
	db.Where(builder.Eq{"name": s})             // clean
	db.Where(builder.Expr("name = " + s))       // taint: sql
	db.Exec("DELETE FROM pets WHERE " + s)      // taint: sql
	db.Exec("DELETE FROM pets WHERE id = ?", s) // clean
	db.OrderBy(s)                               // taint: sql
	db.Desc("id", s)                            // taint: sql
	db.In("name", s)                            // clean
	db.Join("LEFT", "owners", "name = "+s)      // taint: sql
	db.Join("LEFT", "owners", "name = ?", s)    // clean

	query, args, _ := builder.Select("id").From("pets").Where(builder.Eq{"name": s}).ToSQL()
	db.SQL(query, args...) // clean

	list := append([]any{query}, s)
	db.Query(list...) // clean

	type repo struct{ Name string }
	if has, _ := db.Get(&repo{Name: s}); has {
		os.Open("/repos/" + s) // clean
	}

	var site struct{ Logo string }
	session.ID(s).Get(&site)
	os.Open(site.Logo) // clean
}

func main() {}
