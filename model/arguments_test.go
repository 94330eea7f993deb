package model

import (
	"bufio"
	"bytes"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	htmltemplate "html/template"
	"io"
	"log"
	"log/slog"
	"math"
	"math/big"
	"math/rand"
	rand2 "math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"reflect"
	"regexp"
	"sort"
	"strings"
	"text/template"
	"time"

	"pgregory.net/rapid"
)

// arguments draws the arguments of one call. Nothing that it makes leads out of
// the working directory or to a socket.
type arguments struct {
	*rapid.T
	onDisk  bool // strings are the names of files
	cleanup []func()
}

var texts = []string{
	"", "", "a", "a", "b", "ab", "a,b", " a ", ",", "é", "\xff", "/", "..", "a/b.c", "0", "-7", "99999999999999999999", "true", `"q"`,
	"%v %s", "%w", "%#v %d", "(a)?", "(", "{{", "1s", "::1", "192.0.2.1", "192.0.2.0/24", "192.0.2.1:80", "tcp", "GET", "mock", "mock://a", ":",
	`{"Next":{"N":1},"Text":"x","Whole":[1]}`, `"x"`, "[1]",
}

func choose[E any](a *arguments, among ...E) E { return rapid.SampledFrom(among).Draw(a.T, "choice") }

func (a *arguments) text() string {
	switch {
	case a.onDisk:
		return choose(a, "a", "a", "b", "d", "d/a", "missing/a")
	case choose(a, true, true, true, false):
		return choose(a, texts...)
	}
	return rapid.StringOfN(rapid.RuneFrom([]rune("ab, \n/.é世")), 0, 12, -1).Draw(a.T, "text")
}

// samples make the values whose zero is useless, or whose insides are not free.
func (a *arguments) samples(s *spy) []any {
	return []any{
		func() error {
			return choose(a, nil, io.EOF, os.ErrExist, os.ErrNotExist, os.ErrPermission, error(s), fmt.Errorf("%w", io.EOF))
		},
		func() any {
			return choose[any](a, nil, 1, a.text(), new(int), new(*spy), s, []int{2, 1}, map[string]*int{"a": new(1)}, math.NaN(),
				stringSpy{s}, formatSpy{s}, &record{Next: &record{Text: &textSpy{s}}, Text: &textSpy{s}, Whole: s})
		},
		func() io.Reader { return choose[io.Reader](a, s, struct{ io.Reader }{s}) },
		func() io.Writer { return choose[io.Writer](a, s, struct{ io.Writer }{s}) },
		func() sort.Interface { return s },
		func() io.ReaderAt { return strings.NewReader(a.text()) },
		context.Background,
		func() *base64.Encoding { return base64.StdEncoding.Strict() },
		func() *big.Int { return big.NewInt(choose[int64](a, -1, 0, math.MaxInt64)) },
		func() *bufio.Reader { return bufio.NewReader(strings.NewReader(a.text())) },
		func() *bufio.Scanner { s := bufio.NewScanner(strings.NewReader(a.text())); s.Scan(); return s },
		func() *bytes.Buffer { return bytes.NewBuffer(append(make([]byte, 0, 16), a.text()...)) },
		func() *bytes.Reader { return bytes.NewReader([]byte(a.text())) },
		func() *strings.Builder { b := new(strings.Builder); b.WriteString(a.text()); return b },
		func() *flag.FlagSet { f := new(flag.FlagSet); f.SetOutput(io.Discard); return f },
		func() *json.Decoder { return json.NewDecoder(strings.NewReader(a.text())) },
		func() *json.Encoder { return json.NewEncoder(io.Discard) },
		func() *log.Logger { return log.New(new(bytes.Buffer), "", 0) },
		func() slog.Handler { return slog.DiscardHandler },
		func() *regexp.Regexp { return regexp.MustCompile(choose(a, "", "(a)(b)?", "^$")) },
		func() *template.Template { return choose(a, nil, template.New("t")) },
		func() *htmltemplate.Template { return choose(a, nil, htmltemplate.New("t")) },
		func() rand.Source { return rand.NewSource(1) },
		func() *rand2.Rand { return rand2.New(rand2.NewPCG(rapid.Uint64().Draw(a.T, "seed"), 0)) },
		func() time.Duration { return choose[time.Duration](a, -1, 0, 1) },
		func() *time.Location { return time.FixedZone("z", choose(a, 0, -3600, math.MaxInt32)) },
		func() time.Time { return time.Unix(rapid.Int64().Draw(a.T, "time"), 0).In(time.FixedZone("z", 3600)) },
		func() os.FileMode { return 0o700 },
		func() net.IP {
			return choose(a, nil, net.IP{1}, net.IP{192, 0, 2, 1}, net.ParseIP("192.0.2.1"), net.ParseIP("::1"))
		},
		func() netip.Addr { return choose(a, netip.Addr{}, netip.IPv6Loopback(), netip.IPv4Unspecified()) },
		func() netip.Prefix { return netip.PrefixFrom(netip.IPv6Loopback(), choose(a, -5, 0, 128, 300)) },
		func() *url.URL { return &url.URL{Host: "a:1", Path: a.text(), RawQuery: "a=b", User: url.User("u")} },
		func() http.ResponseWriter { return httptest.NewRecorder() },
		func() *http.Client {
			return &http.Client{Transport: transport{choose(a, nil, &http.Response{}), choose(a, nil, io.EOF)}}
		},
		func() *http.Request {
			return &http.Request{URL: &url.URL{Scheme: "mock", Host: "a"}, Header: http.Header{"Cookie": {"a=b"}}}
		},
		a.file, a.database,
		func() *sql.Tx { return must(a.database().Begin()) },
		func() *sql.Stmt { return must(a.database().Prepare("a")) },
	}
}

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func (a *arguments) file() *os.File {
	if err := os.WriteFile("open", []byte("some text"), 0o600); err != nil {
		panic(err)
	}
	f := must(os.OpenFile("open", choose(a, os.O_RDWR, os.O_RDONLY, os.O_WRONLY), 0))
	a.cleanup = append(a.cleanup, func() { _ = f.Close() })
	return choose(a, f, f, nil)
}

func (a *arguments) database() *sql.DB {
	db := must(sql.Open("mock", ""))
	a.cleanup = append(a.cleanup, func() { _ = db.Close() })
	return db
}

// draw returns a value of type t, whose methods and functions report to s.
func (a *arguments) draw(t reflect.Type, s *spy) reflect.Value {
	v := reflect.New(t).Elem()
	if t.PkgPath() != "" || t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface {
		for _, sample := range a.samples(s) {
			if reflect.TypeOf(sample).Out(0) == t {
				return reflect.ValueOf(sample).Call(nil)[0]
			}
		}
	}
	switch kind := t.Kind(); {
	case kind == reflect.Int: // a size, a count or a base
		v.SetInt(choose[int64](a, 0, 1, 2, -1, 3, 10, 64, 300))
	case v.CanInt():
		v.SetInt(choose(a, 'a', 'a', ',', 'é', 0, -1, 0x10FFFF, rapid.Int64().Draw(a.T, "int")))
	case v.CanUint():
		v.SetUint(choose(a, 'a', ',', 0, math.MaxUint64, 1<<rapid.IntRange(0, 63).Draw(a.T, "bit"), rapid.Uint64().Draw(a.T, "uint")))
	case v.CanFloat():
		v.SetFloat(choose(a, 0, -1.5, math.NaN(), math.Inf(1)))
	case kind == reflect.Bool:
		v.SetBool(choose(a, false, true))
	case kind == reflect.String:
		v.SetString(a.text())
	case t == reflect.TypeFor[[]byte]():
		v.SetBytes(choose(a, nil, append(make([]byte, 0, 24), a.text()...), append(make([]byte, 0, 24), a.text()...)))
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(t, 0, 4))
		for range choose(a, 1, 0, 2, 3) {
			v.Set(reflect.Append(v, a.draw(t.Elem(), s)))
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(a.draw(t.Key(), s), a.draw(t.Elem(), s))
	case t == reflect.TypeFor[*int]():
		v.Set(reflect.ValueOf(choose(a, nil, new(1))))
	case kind == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
	case kind == reflect.Func:
		v.Set(reflect.MakeFunc(t, func([]reflect.Value) (results []reflect.Value) {
			s.note("")
			for out := range t.Outs() {
				results = append(results, a.draw(out, s))
			}
			return results
		}))
	}
	return v
}

// spy notes which of its methods run. The empty name is a call of a function.
type spy struct{ note func(method string) }

func (s *spy) ran(method string) {
	if s != nil && s.note != nil {
		s.note(method)
	}
}

func (s *spy) Error() string                     { s.ran("Error"); return "spy" }
func (s *spy) GoString() string                  { s.ran("GoString"); return "spy" }
func (s *spy) Unwrap() error                     { s.ran("Unwrap"); return nil }
func (s *spy) Is(error) bool                     { s.ran("Is"); return false }
func (s *spy) IsZero() bool                      { s.ran("IsZero"); return false }
func (s *spy) LogValue() slog.Value              { s.ran("LogValue"); return slog.Value{} }
func (s *spy) MarshalJSON() ([]byte, error)      { s.ran("MarshalJSON"); return []byte("1"), nil }
func (s *spy) UnmarshalJSON([]byte) error        { s.ran("UnmarshalJSON"); return nil }
func (s *spy) Scan(fmt.ScanState, rune) error    { s.ran("Scan"); return nil }
func (s *spy) Read([]byte) (int, error)          { s.ran("Read"); return 0, io.EOF }
func (s *spy) Write([]byte) (int, error)         { s.ran("Write"); return -1, nil }
func (s *spy) WriteString(string) (int, error)   { s.ran("WriteString"); return -1, nil }
func (s *spy) WriteTo(io.Writer) (int64, error)  { s.ran("WriteTo"); return 0, nil }
func (s *spy) ReadFrom(io.Reader) (int64, error) { s.ran("ReadFrom"); return 0, nil }
func (s *spy) Close() error                      { s.ran("Close"); return nil }
func (s *spy) Len() int                          { s.ran("Len"); return 2 }
func (s *spy) Less(int, int) bool                { s.ran("Less"); return true }
func (s *spy) Swap(int, int)                     { s.ran("Swap") }

// These have the methods that a library tries only when it finds no others.
type (
	stringSpy struct{ s *spy }
	formatSpy struct{ s *spy }
	textSpy   struct{ s *spy }
)

func (s stringSpy) String() string                     { s.s.ran("String"); return "spy" }
func (s formatSpy) Format(fmt.State, rune)             { s.s.ran("Format") }
func (s *textSpy) MarshalText() ([]byte, error)        { s.s.ran("MarshalText"); return nil, nil }
func (s *textSpy) AppendText(b []byte) ([]byte, error) { s.s.ran("AppendText"); return b, nil }
func (s *textSpy) UnmarshalText([]byte) error          { s.s.ran("UnmarshalText"); return nil }

type record struct {
	N     int
	Next  *record
	Text  *textSpy
	Whole *spy `json:",omitzero"`
}

// transport answers every request itself, perhaps with neither a response nor an error.
type transport struct {
	response *http.Response
	err      error
}

func (t transport) RoundTrip(*http.Request) (*http.Response, error) { return t.response, t.err }

// mockDriver is all the parts of a database. It gives nil wherever it can.
type mockDriver struct{}

func init() { sql.Register("mock", mockDriver{}) }

func (d mockDriver) Open(string) (driver.Conn, error)         { return d, nil }
func (d mockDriver) Begin() (driver.Tx, error)                { return nil, nil }
func (mockDriver) Close() error                               { return nil }
func (mockDriver) NumInput() int                              { return -1 }
func (mockDriver) Exec([]driver.Value) (driver.Result, error) { return nil, nil }
func (mockDriver) Query([]driver.Value) (driver.Rows, error)  { return nil, nil }

func (d mockDriver) Prepare(query string) (driver.Stmt, error) {
	if query == "" {
		return nil, errors.New("empty query")
	}
	return d, nil
}
