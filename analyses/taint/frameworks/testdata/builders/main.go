package main

import (
	"database/sql"
	"net/http"

	sq "github.com/Masterminds/squirrel"
	"github.com/doug-martin/goqu/v9"
)

func withSquirrel(db *sql.DB, r *http.Request) {
	s := r.FormValue("s")
	sq.Select("id").Where("name = '" + s + "'")    // taint: sql
	sq.Select("id", s)                             // taint: sql
	sq.Select("id").OrderBy("id", s)               // taint: sql
	sq.Select("id").Where(sq.Expr(s))              // taint: sql
	sq.Select("id").Where(sq.And{sq.NotEq{s: 1}})  // taint: sql
	sq.Select("id").Where(map[string]any{s: 1})    // taint: sql
	sq.Select("id").Where(sq.Eq{s: 1})             // taint: sql
	sq.Update("pets").SetMap(map[string]any{s: 1}) // taint: sql
	sq.Update("pets").Set(s, 1)                    // taint: sql
	sq.Update("pets").Set("name", s)               // clean
	sq.Insert("pets").Columns("name").Values(s)    // clean
	query, args, _ := sq.Select("id").Where(sq.Eq{"name": s}).Where("kind = ?", s).ToSql()
	db.Query(query, args...) // clean
}

func withGoqu(db *goqu.Database, r *http.Request) {
	s := r.FormValue("s")
	db.From("pets").Where(goqu.L(s)) // taint: sql
	query, _, _ := db.From("pets").Where(goqu.Ex{"name": s}, goqu.L("kind = ?", s)).ToSQL()
	db.Query(query)         // clean
	db.Query("SELECT " + s) // taint: sql
}

func main() {}
