// Package disk has a store that its importers cannot name.
package disk

import (
	"database/sql"
	"html/template"
	"os"

	"layers/orders"
)

type store struct{ db *sql.DB }

func New() orders.Store { return &store{} }

func (s *store) List(f orders.Filter) { s.db.Query("SELECT $1 ORDER BY "+f.Sort, f.Owner) }

func (s *store) Load(name string) {
	os.Open(name)
	println(template.HTML(name))
}

// Shell lacks a method of orders.Store.
type Shell struct{}

func (Shell) Load(name string) { os.StartProcess(name, nil, nil) }
