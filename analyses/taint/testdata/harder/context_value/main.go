// Keys of one type, structs as values, and contexts that differ.
package main

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"net/http"
	"os"
	"time"
)

var db, _ = sql.Open("postgres", "")

type key int

const (
	userKey key = iota
	zoneKey
	fileKey
)

type user struct{ name, role string }

func authenticate(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx := context.WithValue(r.Context(), userKey, &user{name: r.Header.Get("X-User"), role: "reader"})
		next(w, r.WithContext(context.WithValue(ctx, zoneKey, "eu")))
	}
}

func userOf(ctx context.Context) *user {
	u, _ := ctx.Value(userKey).(*user)
	return u
}

func profile(w http.ResponseWriter, r *http.Request) {
	u := userOf(r.Context())
	db.Query("SELECT 1 FROM users WHERE name = '" + u.name + "'")      // taint: sql
	db.Query("SELECT 1 FROM roles WHERE name = '" + u.role + "'")      // clean
	db.Query(fmt.Sprint("SELECT 1 FROM ", r.Context().Value(zoneKey))) // clean
}

func init() { http.HandleFunc("/profile", authenticate(profile)) }

func put(ctx context.Context, k key, v string) context.Context { return context.WithValue(ctx, k, v) }
func get(ctx context.Context, k key) string                    { return ctx.Value(k).(string) }

func twins(w http.ResponseWriter, r *http.Request) {
	theirs := put(r.Context(), fileKey, r.FormValue("f"))
	ours := put(context.Background(), fileKey, "/etc/motd")
	timed, cancel := context.WithTimeout(theirs, time.Second)
	defer cancel()
	os.Open(get(timed, fileKey))                              // taint: path
	os.Open(get(ours, fileKey))                               // clean
	os.Open(get(put(theirs, fileKey, "/etc/issue"), fileKey)) // clean
}

func main() {
	http.HandleFunc("/twins", twins)
	log.Fatal(http.ListenAndServe("127.0.0.1:8080", nil))
}
