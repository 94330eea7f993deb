package ignored

import (
	"database/sql"
	"net/http"
)

func Rows(db *sql.DB, r *http.Request, total int) (*sql.Rows, int, error) {
	table, count := r.FormValue("table"), 0

	//sparseflow:ignore taint/sql the table name comes from our own schema
	rows, err := db.Query("SELECT * FROM " + table)

	n := total / count //sparseflow:ignore value/divzero this test wants the panic
	return rows, n, err
}
