package orm

import (
	"database/sql"

	"dep.invalid/lib/orm/driver"
)

type Table struct{ DB *sql.DB }

func (t *Table) First(where string, args ...any) string {
	return driver.One(t.DB, "SELECT name FROM t WHERE "+where, args)
}
