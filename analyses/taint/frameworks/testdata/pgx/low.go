package main

import (
	"database/sql"
	"net/http"

	"github.com/jackc/pgx/v5"
	"github.com/lib/pq"
)

func low(conn *pgx.Conn, tx *sql.Tx, r *http.Request) {
	s := r.FormValue("s")
	conn.PgConn().Exec(r.Context(), "SELECT "+s)                                           // taint: sql
	conn.PgConn().CopyTo(r.Context(), nil, "COPY "+s+" TO STDOUT")                         // taint: sql
	conn.PgConn().ExecParams(r.Context(), "SELECT $1", [][]byte{[]byte(s)}, nil, nil, nil) // clean
	_ = &pgx.QueuedQuery{SQL: s}                                                           // taint: sql
	tx.Prepare(pq.CopyIn(s, "a"))                                                          // clean
	tx.Exec("DROP TABLE " + pq.QuoteIdentifier(s))                                         // clean
}
