package leaks

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"net/http"
	"time"
)

func StatusFirst(url string) ([]byte, error) {
	resp, err := http.Get(url) // bug: resource/leak
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		return nil, errors.New(resp.Status)
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

func BothAtOnce(url string) bool {
	resp, err := http.Get(url) // bug: resource/leak
	if err != nil || resp.StatusCode != http.StatusOK {
		return false
	}
	resp.Body.Close()
	return true
}

func TestedForNil(url string) error {
	resp, err := http.Get(url)
	if resp != nil && resp.Body != nil {
		defer resp.Body.Close()
	}
	return err
}

func fetch(url string) (*http.Response, error) { return http.Get(url) }

func body(url string) (io.ReadCloser, error) {
	resp, err := fetch(url)
	if err != nil {
		return nil, err
	}
	return resp.Body, nil
}

func ThroughTwoConstructors(url string) ([]byte, error) {
	r, err := body(url) // bug: resource/leak
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func drain(resp *http.Response) {
	if resp == nil {
		return
	}
	io.Copy(io.Discard, resp.Body)
	resp.Body.Close()
}

type doer interface {
	Do(*http.Request) (*http.Response, error)
}

func ByInterface(c doer, q *http.Request) {
	a, _ := c.Do(q)
	defer drain(a)
	c.Do(q) // bug: resource/leak
}

func Retried(url string) (err error) {
	var resp *http.Response
	for range 3 {
		if resp, err = http.Get(url); err == nil {
			break
		}
	}
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func RetriedOnStatus(url string) (resp *http.Response, err error) {
	for range 3 {
		resp, err = http.Get(url) // bug: resource/leak
		if err == nil && resp.StatusCode < 500 {
			break
		}
	}
	return resp, err
}

func Limited(url string) {
	resp, err := http.Get(url)
	if err != nil {
		return
	}
	resp.Body = http.MaxBytesReader(nil, resp.Body, 1)
	defer resp.Body.Close()
}

func Counted(db *sql.DB) (n int, _ error) {
	rows, err := db.Query("q") // the last Next closes them
	if err != nil {
		return 0, err
	}
	for rows.Next() {
		n++
	}
	return n, rows.Err()
}

func LeftEarly(db *sql.DB) (n int, _ error) {
	rows, err := db.Query("q") // bug: resource/leak
	if err != nil {
		return 0, err
	}
	for rows.Next() {
		if err := rows.Scan(&n); err != nil {
			return 0, err
		}
	}
	return n, rows.Err()
}

func QueryForExec(db *sql.DB) error {
	_, err := db.Query("delete") // bug: resource/leak
	return err
}

func Statements(db *sql.DB, tx *sql.Tx) {
	a, _ := db.Prepare("q") // bug: resource/leak
	a.Exec()
	b, _ := tx.Prepare("q") // the transaction closes it
	b.Exec()
}

func NoRollback(db *sql.DB) error {
	tx, err := db.Begin() // bug: resource/leak
	if err != nil {
		return err
	}
	if _, err := tx.Exec("q"); err != nil {
		return err
	}
	return tx.Commit()
}

func RollbackOnError(db *sql.DB) (err error) {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			tx.Rollback()
		}
	}()
	if _, err = tx.Exec("q"); err != nil {
		return err
	}
	return tx.Commit()
}

func ShadowedError(db *sql.DB) error {
	tx, err := db.Begin() // bug: resource/leak
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			tx.Rollback()
		}
	}()
	if _, err := tx.Exec("q"); err != nil {
		return err
	}
	return tx.Commit()
}

func finishTx(tx *sql.Tx, err *error) {
	if *err != nil {
		tx.Rollback()
		return
	}
	*err = tx.Commit()
}

func FinishedByHelper(db *sql.DB) (err error) {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer finishTx(tx, &err)
	_, err = tx.Exec("q")
	return err
}

func Discarded(ctx context.Context) context.Context {
	ctx, _ = context.WithTimeout(ctx, time.Second) // bug: resource/leak
	return ctx
}

func Optional(ctx context.Context, limit time.Duration) error {
	var cancel context.CancelFunc
	if limit > 0 {
		ctx, cancel = context.WithTimeout(ctx, limit)
	}
	if cancel != nil {
		defer cancel()
	}
	return ctx.Err()
}

type worker struct{ stop func() }

func Later(ctx context.Context) *worker {
	_, a := context.WithCancel(ctx)
	time.AfterFunc(time.Second, a)
	_, b := context.WithCancel(ctx)
	go func() { defer b() }()
	_, c := context.WithCancel(ctx)
	return &worker{stop: c}
}
