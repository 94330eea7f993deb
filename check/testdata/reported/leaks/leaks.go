// Package reported has leaks of the kinds that Go programmers report, each beside its fix.
package reported

import (
	"bufio"
	"compress/gzip"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"time"
)

func StatusBeforeDefer(url string) ([]byte, error) {
	reply, err := http.Get(url) // bug: resource/leak
	if err != nil {
		return nil, err
	}
	if reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("status %s", reply.Status)
	}
	defer reply.Body.Close()
	return io.ReadAll(reply.Body)
}

func ErrorOrStatus(url string) error {
	reply, err := http.Get(url) // bug: resource/leak
	if err != nil || reply.StatusCode != http.StatusOK {
		return errors.New("down")
	}
	return reply.Body.Close()
}

func Dropped(url string) error {
	_, err := http.Post(url, "text/plain", nil) // bug: resource/leak
	return err
}

func Decoded(c *http.Client, q *http.Request, v any) error {
	reply, err := c.Do(q) // bug: resource/leak
	if err != nil {
		return err
	}
	return json.NewDecoder(reply.Body).Decode(v)
}

func Retried(c *http.Client, q *http.Request) (*http.Response, error) {
	for range 3 {
		reply, err := c.Do(q) // bug: resource/leak
		if err != nil {
			return nil, err
		}
		if reply.StatusCode < 500 {
			return reply, nil
		}
	}
	return nil, errors.New("gave up")
}

func RetriedAndClosed(c *http.Client, q *http.Request) (*http.Response, error) {
	for range 3 {
		reply, err := c.Do(q)
		if err != nil {
			return nil, err
		}
		if reply.StatusCode < 500 {
			return reply, nil
		}
		io.Copy(io.Discard, reply.Body)
		reply.Body.Close()
	}
	return nil, errors.New("gave up")
}

func BodyReplaced(url string) (*http.Response, error) {
	reply, err := http.Get(url) // bug: resource/leak
	if err != nil {
		return nil, err
	}
	reply.Body = http.NoBody
	return reply, nil
}

type doer interface {
	Do(*http.Request) (*http.Response, error)
}

func ThroughInterface(d doer, q *http.Request) (int, error) {
	reply, err := d.Do(q) // bug: resource/leak
	if err != nil {
		return 0, err
	}
	return reply.StatusCode, nil
}

func InGoroutine(urls []string, statuses chan<- int) {
	var wg sync.WaitGroup
	for _, url := range urls {
		wg.Go(func() {
			reply, err := http.Get(url) // bug: resource/leak
			if err == nil {
				statuses <- reply.StatusCode
			}
		})
	}
	wg.Wait()
}

func Copy(from, to string) error {
	in, err := os.Open(from) // bug: resource/leak
	if err != nil {
		return err
	}
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	defer in.Close()
	defer out.Close()
	_, err = io.Copy(out, in)
	return err
}

func WrongOneClosed(a, b string) error {
	first, err := os.Open(a)
	if err != nil {
		return err
	}
	defer first.Close()
	second, err := os.Open(b) // bug: resource/leak
	if err != nil {
		return err
	}
	defer first.Close()
	_, err = second.Stat()
	return err
}

func OnlyTheWrapperClosed(path string) ([]byte, error) {
	f, err := os.Open(path) // bug: resource/leak
	if err != nil {
		return nil, err
	}
	z, err := gzip.NewReader(f)
	if err != nil {
		f.Close()
		return nil, err
	}
	defer z.Close()
	return io.ReadAll(z)
}

func Lines(path string) (n int) {
	f, _ := os.Open(path) // bug: resource/leak
	for s := bufio.NewScanner(f); s.Scan(); {
		n++
	}
	return n
}

func Exists(path string) bool {
	_, err := os.Open(path) // bug: resource/leak
	return err == nil
}

func TemporaryName() (string, error) {
	f, err := os.CreateTemp("", "x") // bug: resource/leak
	if err != nil {
		return "", err
	}
	defer os.Remove(f.Name())
	fmt.Fprintln(f, "hello")
	return f.Name(), nil
}

func SkippedInLoop(paths []string) {
	for _, path := range paths {
		f, err := os.Open(path) // bug: resource/leak
		if err != nil {
			continue
		}
		if info, err := f.Stat(); err != nil || info.IsDir() {
			continue
		}
		f.Close()
	}
}

func Reopened(a, b string) error {
	f, err := os.Open(a) // bug: resource/leak
	if err != nil {
		return err
	}
	log.Print(f.Name())
	if f, err = os.Open(b); err != nil {
		return err
	}
	return f.Close()
}

func OutputOrFile(path string) error {
	var w io.Writer = os.Stdout
	if path != "" {
		f, err := os.Create(path)
		if err != nil {
			return err
		}
		defer f.Close()
		w = f
	}
	_, err := io.WriteString(w, "hello")
	return err
}

func ClosedUnlessKept(path string) (_ *os.File, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	if _, err = f.Seek(1, 0); err != nil {
		return nil, err
	}
	return f, nil
}

func ShadowedErrorSkipsCleanup(path string) (*os.File, error) {
	f, err := os.Open(path) // bug: resource/leak
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	if _, err := f.Seek(1, 0); err != nil {
		return nil, err
	}
	return f, nil
}

func WithCleanup(path string) (io.Reader, func(), error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	return f, func() { f.Close() }, nil
}

func CleanupCalled(path string) {
	if r, done, err := WithCleanup(path); err == nil {
		defer done()
		io.Copy(io.Discard, r)
	}
}

type Client struct {
	conn net.Conn
	in   *bufio.Reader
}

func (c *Client) Close() error { return c.conn.Close() }

func (c *Client) greet() error {
	_, err := c.conn.Write([]byte("hello"))
	return err
}

func dial(address string) (*Client, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	return &Client{conn, bufio.NewReader(conn)}, nil
}

func HandshakeFails(address string) (*Client, error) {
	c, err := dial(address) // bug: resource/leak
	if err != nil {
		return nil, err
	}
	if err := c.greet(); err != nil {
		return nil, err
	}
	return c, nil
}

func HandshakeCloses(address string) (*Client, error) {
	c, err := dial(address)
	if err != nil {
		return nil, err
	}
	if err := c.greet(); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func Reachable(address string) bool {
	_, err := net.DialTimeout("tcp", address, time.Second) // bug: resource/leak
	return err == nil
}

func echo(conn net.Conn) { io.Copy(conn, conn) }

func echoAndClose(conn net.Conn) {
	defer conn.Close()
	echo(conn)
}

func Serve(l net.Listener) {
	for {
		conn, err := l.Accept() // bug: resource/leak
		if err != nil {
			return
		}
		go echo(conn)
	}
}

func ServeAndClose(l net.Listener) {
	for {
		conn, err := l.Accept()
		if err != nil {
			return
		}
		go echoAndClose(conn)
	}
}

func FreePort() (string, error) {
	l, err := net.Listen("tcp", ":0") // bug: resource/leak
	if err != nil {
		return "", err
	}
	return l.Addr().String(), nil
}

func ScanFails(db *sql.DB) (names []string, err error) {
	rows, err := db.Query("select name from users") // bug: resource/leak
	if err != nil {
		return nil, err
	}
	for rows.Next() {
		var name string
		if err := rows.Scan(&name); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, rows.Err()
}

func HasRow(db *sql.DB) bool {
	rows, err := db.Query("select 1") // bug: resource/leak
	return err == nil && rows.Next()
}

func QueryForExec(db *sql.DB) error {
	_, err := db.Query("delete from users") // bug: resource/leak
	return err
}

func Prepared(db *sql.DB) error {
	stmt, err := db.Prepare("delete from users") // bug: resource/leak
	if err != nil {
		return err
	}
	_, err = stmt.Exec()
	return err
}

func NoRollback(ctx context.Context, db *sql.DB) error {
	tx, err := db.BeginTx(ctx, nil) // bug: resource/leak
	if err != nil {
		return err
	}
	if _, err := tx.Exec("delete from users"); err != nil {
		return err
	}
	return tx.Commit()
}

func InTransaction(db *sql.DB, work func(*sql.Tx) error) (err error) {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() {
		if p := recover(); p != nil {
			tx.Rollback()
			panic(p)
		} else if err != nil {
			tx.Rollback()
		} else {
			err = tx.Commit()
		}
	}()
	return work(tx)
}

func WorkFails(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.Begin() // bug: resource/leak
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func CancelDiscarded(ctx context.Context) error {
	ctx, _ = context.WithTimeout(ctx, time.Second) // bug: resource/leak
	return ctx.Err()
}

func CancelOnTimeoutOnly(ctx context.Context, done <-chan bool) {
	ctx, cancel := context.WithCancel(ctx) // bug: resource/leak
	select {
	case <-done:
	case <-ctx.Done():
		cancel()
	}
}

func CancelInGoroutine(ctx context.Context, work func(context.Context)) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		work(ctx)
	}()
}

type Worker struct{ stop context.CancelFunc }

func (w *Worker) Stop() { w.stop() }

func Start(ctx context.Context, ready func(context.Context) error) (*Worker, error) {
	ctx, cancel := context.WithCancel(ctx) // bug: resource/leak
	w := &Worker{cancel}
	if err := ready(ctx); err != nil {
		return nil, err
	}
	return w, nil
}

func Collected(paths []string) (files []*os.File) {
	for _, path := range paths {
		if f, err := os.Open(path); err == nil {
			files = append(files, f)
		}
	}
	return files
}

func Logged(path string) {
	f, err := os.Open(path) // bug: resource/leak
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("opened %v", f)
}

type session interface {
	Stream() (net.Conn, error)
	Close() error
}

func SessionClosed(s session) (net.Conn, error) {
	stream, err := s.Stream()
	if err != nil {
		return nil, err
	}
	if _, err := stream.Write(nil); err != nil {
		s.Close()
		return nil, err
	}
	return stream, nil
}

func DeferredOnEachTrip(address *net.UDPAddr) error {
	for range 3 {
		conn, err := net.DialUDP("udp", nil, address)
		if err != nil {
			return err
		}
		defer conn.Close()
	}
	return nil
}

func greetThenClose(conn net.Conn) {
	if _, err := conn.Write([]byte("hello")); err != nil {
		return
	}
	conn.Close()
}

func ServeAndCloseLate(l net.Listener) {
	for {
		conn, err := l.Accept() // bug: resource/leak
		if err != nil {
			return
		}
		go greetThenClose(conn)
	}
}
