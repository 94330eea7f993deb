package driver

import "database/sql"

func One(db *sql.DB, query string, args []any) (name string) {
	db.QueryRow(query, args...).Scan(&name)
	return name
}
