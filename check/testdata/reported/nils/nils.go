// Package reported has nil bugs of the kinds that Go programmers report, each beside its fix.
package reported

import (
	"container/list"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"
)

type Limits struct{ Max int }

type Config struct {
	Name   string
	Limits *Limits
	Labels map[string]string
	OnDone func()
}

var ErrMissing = errors.New("missing")

func parse(text string) (*Config, error) {
	if text == "" {
		return nil, ErrMissing
	}
	return &Config{Name: text}, nil
}

type Registry struct {
	mu      sync.Mutex
	entries map[string]*Config
	current *Config
	log     *log.Logger
}

func (r *Registry) get(name string) *Config {
	r.mu.Lock()
	defer r.mu.Unlock()
	c, ok := r.entries[name]
	if !ok {
		return nil
	}
	return c
}

func (r *Registry) NameOf(key string) string {
	return r.get(key).Name // bug: value/nil
}

func (r *Registry) NameIfAny(key string) string {
	if c := r.get(key); c != nil {
		return c.Name
	}
	return ""
}

func (r *Registry) WrongBranch(key string) error {
	c, ok := r.entries[key]
	if !ok {
		return fmt.Errorf("no entry %s", c.Name) // bug: value/nil
	}
	return nil
}

func (r *Registry) EntryTested(key string) string {
	c := r.entries[key]
	if c == nil {
		log.Printf("no entry %s", key)
	}
	return c.Name // bug: value/nil
}

func (r *Registry) ClearedThenRead() string {
	r.current = nil
	log.Print("cleared")
	return r.current.Name // bug: value/nil
}

func (r *Registry) ReadThenCleared() string {
	name := r.current.Name
	r.current = nil
	return name
}

func (r *Registry) GuardedOnce() {
	if r.current != nil {
		log.Print(r.current.Name)
	}
	r.current.Name = "" // bug: value/nil
}

func (r *Registry) AndForOr() bool {
	return r.current == nil && r.current.Name == "" // bug: value/nil
}

func (r *Registry) SetWithError(text string) {
	var err error
	r.current, err = parse(text)
	if err != nil {
		log.Print(err)
	}
	log.Print(r.current.Name) // bug: value/nil
}

func (r *Registry) SetAndReturn(text string) {
	var err error
	r.current, err = parse(text)
	if err != nil {
		return
	}
	log.Print(r.current.Name)
}

func OptionalField(c *Config) int {
	if c.Limits != nil && c.Limits.Max < 0 {
		return 0
	}
	return c.Limits.Max // bug: value/nil
}

func OptionalFieldDefaulted(c *Config) int {
	if c.Limits == nil {
		c.Limits = &Limits{}
	}
	return c.Limits.Max
}

func OptionalParameter(c *Config) string {
	if c != nil && c.Name == "" {
		return "unnamed"
	}
	return c.Name // bug: value/nil
}

func callbackGuardedOnce(done func(), fail bool) {
	if fail {
		if done != nil {
			done()
		}
		return
	}
	done() // bug: value/nil
}

func NoCallback() { callbackGuardedOnce(nil, os.Getenv("FAIL") != "") }

func describe(c *Config) string {
	if c == nil {
		log.Print("no configuration")
	}
	return c.Name // bug: value/nil
}

func Describe(c *Config) string { return describe(c) }

func FieldLeftOut(name string) int {
	c := Config{Name: name}
	return c.Limits.Max // bug: value/nil
}

func FieldSetOnOneBranch(name string, limited bool) int {
	c := &Config{Name: name}
	if limited {
		c.Limits = &Limits{Max: 1}
	}
	return c.Limits.Max // bug: value/nil
}

func FieldSetOnBoth(limited bool) int {
	c := &Config{}
	if limited {
		c.Limits = &Limits{Max: 1}
	} else {
		c.Limits = &Limits{}
	}
	return c.Limits.Max
}

func FieldDecoded(data []byte) int {
	var c Config
	if json.Unmarshal(data, &c) != nil || c.Limits == nil {
		return 0
	}
	return c.Limits.Max
}

type counter struct{ seen map[string]int }

func newCounter() *counter { return &counter{} }

func (c *counter) add(key string) {
	c.seen[key]++ // bug: value/nil
}

func Count(key string) { newCounter().add(key) }

func WalkWithoutError(root string) error {
	return filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if info.IsDir() { // bug: value/nil
			return nil
		}
		return err
	})
}

func WalkWithError(root string) error {
	return filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		log.Print(d.Name())
		return nil
	})
}

func TimerOnOneBranch(d time.Duration) {
	var t *time.Timer
	if d > 0 {
		t = time.NewTimer(d)
	}
	defer t.Stop() // bug: value/nil
}

func TimerUnderSameTest(d time.Duration) {
	var t *time.Timer
	if d > 0 {
		t = time.NewTimer(d)
	}
	log.Print("waiting")
	if d > 0 {
		t.Stop()
	}
}

func CancelOnOneBranch(ctx context.Context, d time.Duration) error {
	var cancel context.CancelFunc
	if d > 0 {
		ctx, cancel = context.WithTimeout(ctx, d)
	}
	defer cancel() // bug: value/nil
	return ctx.Err()
}

func RetriesRunOut(url string) int {
	var reply *http.Response
	var err error
	for i := 0; i < 3; i++ {
		reply, err = http.Get(url)
		if err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	defer reply.Body.Close() // bug: value/nil
	return reply.StatusCode
}

func RequestBeforeError(url string) (*http.Request, error) {
	q, err := http.NewRequest("GET", url, nil)
	q.Header.Set("Accept", "text/plain") // bug: value/nil
	return q, err
}

func InvertedTest(text string) string {
	c, err := parse(text)
	if err == nil {
		return ""
	}
	return c.Name // bug: value/nil
}

func lostError(text string) (*Config, error) {
	c, err := parse(text)
	if err != nil {
		return nil, nil
	}
	return c, nil
}

func AfterLostError(text string) (string, error) {
	c, err := lostError(text)
	if err != nil {
		return "", err
	}
	return c.Name, nil // bug: value/nil
}

func wrongErrorReturned(text string) (*Config, error) {
	c, err := parse(text)
	if err != nil {
		return nil, err
	}
	if other := os.Chdir(c.Name); other != nil {
		return nil, err
	}
	return c, nil
}

func AfterWrongError(text string) string {
	c, err := wrongErrorReturned(text)
	if err != nil {
		return ""
	}
	return c.Name // bug: value/nil
}

func Sentinel(text string) string {
	c, err := parse(text)
	if err == ErrMissing {
		return c.Name // bug: value/nil
	}
	return ""
}

func SentinelAsDefault(text string) string {
	var c *Config
	err := ErrMissing
	if text != "" {
		c, err = &Config{}, nil
	}
	if err != nil {
		return ""
	}
	return c.Name
}

func UnhelpfulContext(ctx context.Context) string {
	c, _ := ctx.Value("config").(*Config)
	return c.Name // bug: value/nil
}

func FlusherMissing(w http.ResponseWriter) {
	f, ok := w.(http.Flusher)
	if !ok {
		http.Error(w, "cannot stream", http.StatusInternalServerError)
	}
	f.Flush() // bug: value/nil
}

func ErrorAsserted(err error) bool {
	n, ok := err.(net.Error)
	return ok || n.Timeout() // bug: value/nil
}

func ErrorAssertedRightly(err error) bool {
	n, ok := err.(net.Error)
	return ok && n.Timeout()
}

func AsIgnored(err error) string {
	var cause *fs.PathError
	errors.As(err, &cause)
	return cause.Path // bug: value/nil
}

func AsTypeIgnored(err error) string {
	cause, ok := errors.AsType[*fs.PathError](err)
	if !ok {
		log.Print(err)
	}
	return cause.Path // bug: value/nil
}

func FlagUnknown(name string) string {
	return flag.Lookup(name).Usage // bug: value/nil
}

func ListNotEmpty(l *list.List) any {
	if l.Len() == 0 {
		return nil
	}
	return l.Front().Value
}

func UnwrappedBlindly(err error) string {
	return errors.Unwrap(err).Error() // bug: value/nil
}

type node struct {
	value int
	next  *node
}

func Last(n *node) int {
	for n != nil {
		n = n.next
	}
	return n.value // bug: value/nil
}

func RemoveFirstToo(head *node, value int) *node {
	var previous *node
	for n := head; n != nil; n = n.next {
		if n.value == value {
			if previous == nil {
				return n.next
			}
			previous.next = n.next
			break
		}
		previous = n
	}
	return head
}

func ClosedChannel(events <-chan *Config) {
	for {
		c, open := <-events
		if !open {
			log.Print("closed")
		}
		log.Print(c.Name) // bug: value/nil
	}
}

func OpenChannel(events <-chan *Config) {
	for {
		c, open := <-events
		if !open {
			return
		}
		log.Print(c.Name)
	}
}

func first[T any](all []*T) *T {
	if len(all) == 0 {
		return nil
	}
	return all[0]
}

func Generic(all []*Config) string {
	return first(all).Name // bug: value/nil
}

func present(c *Config) bool { return c != nil && c.Name != "" }

func ByPredicate(all []*Config) string {
	if c := first(all); present(c) {
		return c.Name
	}
	return ""
}

func writerFor(name string) io.Writer {
	switch name {
	case "out":
		return os.Stdout
	case "err":
		return os.Stderr
	}
	return nil
}

func UnknownWriter(name string) {
	writerFor(name).Write(nil) // bug: value/nil
}

func KnownWriter() { writerFor("out").Write(nil) }

func three(text string) (*Config, int, error) {
	if text == "" {
		return nil, 0, ErrMissing
	}
	return &Config{}, 1, nil
}

func ThreeResults(text string) (string, error) {
	c, n, err := three(text)
	log.Print(c.Name, n) // bug: value/nil
	return "", err
}

type fault struct{ code int }

func (f *fault) Error() string { return "fault" }

func validate(n int) error {
	var f *fault
	if n < 0 {
		f = &fault{n}
	}
	return f
}

func Validated(n int) bool {
	if err := validate(n); err != nil { // bug: value/condition
		return false
	}
	return true
}

func TypedNilWriter(verbose bool) {
	var file *os.File
	if verbose {
		file = os.Stderr
	}
	var w io.Writer = file
	if w != nil { // bug: value/condition
		fmt.Fprint(w, "hello")
	}
}

func Overridden(a, b *Config, own bool) string {
	c := a
	if own {
		c = nil
	}
	if b != nil {
		c = b
	}
	return c.Name // bug: value/nil
}

func UsedBeforeTest(c *Config) string {
	name := c.Name
	if c == nil {
		return ""
	}
	return name
}

func handle(w http.ResponseWriter, q *http.Request) {
	c, err := parse(q.FormValue("c"))
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
	}
	json.NewEncoder(w).Encode(c.Labels) // bug: value/nil
}

func (r *Registry) Logged(text string) string {
	c, err := parse(text)
	if err != nil {
		r.log.Printf("cannot parse: %v", err)
	}
	return c.Name // bug: value/nil
}

func Serve() { http.HandleFunc("/", handle) }

func (r *Registry) put(name string) { r.entries[name] = &Config{} }

func (r *Registry) AddedThenFound(key string) string {
	r.put(key)
	return r.get(key).Name
}

func (r *Registry) ReplacedByFlag(reset bool) string {
	if r.current == nil {
		reset = true
	}
	if reset {
		r.current = &Config{}
	}
	return r.current.Name
}

func CapturedAfterExit(address string) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		log.Fatal(err)
	}
	conn.Write(nil)
	go func() { conn.Close() }()
}

func sizeOf(c *Config) (int, error) {
	if c.Name == "" {
		return 0, ErrMissing
	}
	return len(c.Name), nil
}

func strict(c *Config) (*Limits, error) {
	if c.Limits == nil {
		return nil, ErrMissing
	}
	return c.Limits, nil
}

func SentinelIsAFailure(c *Config) int {
	limits, err := strict(c)
	if err != nil {
		log.Print(sizeOf(c))
	}
	return limits.Max // bug: value/nil
}

func RequestForUnseenCode(c *http.Client, url string) (*http.Response, error) {
	q, err := http.NewRequest("GET", url, nil)
	if err != nil {
		log.Print(err)
	}
	return c.Do(q) // bug: value/nil
}
