package main

import (
	"context"
	"net/http"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// DBTX is as sqlc writes it.
type DBTX interface {
	QueryRow(context.Context, string, ...any) pgx.Row
}

type Queries struct{ db DBTX }

func (q *Queries) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	q.db.QueryRow(r.Context(), r.FormValue("s"))              // taint: sql
	q.db.QueryRow(r.Context(), "SELECT $1", r.FormValue("s")) // clean
}

func main() {
	pool, _ := pgxpool.New(context.Background(), "")
	conn, _ := pgx.Connect(context.Background(), "")
	http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s, ctx := r.FormValue("s"), r.Context()
		pool.Query(ctx, s)                                    // taint: sql
		pool.Query(ctx, "SELECT $1", s)                       // clean
		conn.Exec(ctx, s)                                     // taint: sql
		conn.Exec(ctx, "TABLE "+pgx.Identifier{s}.Sanitize()) // clean
		tx, _ := pool.Begin(ctx)
		tx.QueryRow(ctx, s) // taint: sql
		var batch pgx.Batch
		batch.Queue(s)              // taint: sql
		batch.Queue("SELECT $1", s) // clean
	})
}
