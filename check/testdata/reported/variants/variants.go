// Package variants turns each kind of fault round in other words.
package variants

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"sync"
	"time"
)

type Job struct {
	ID   int
	Next *Job
	Run  func() error
}

func drain(r *http.Response) { io.Copy(io.Discard, r.Body) }

func closeReply(r *http.Response) {
	if r != nil && r.Body != nil {
		r.Body.Close()
	}
}

func drainAndClose(body io.ReadCloser) {
	defer body.Close()
	io.Copy(io.Discard, body)
}

func Drained(address string) {
	r, err := http.Get(address) // bug: resource/leak
	if err != nil {
		return
	}
	defer drain(r)
}

func ClosedByNilSafeHelper(address string) error {
	r, err := http.Get(address)
	defer closeReply(r)
	return err
}

func ClosedInGoroutine(address string) {
	if r, err := http.Get(address); err == nil {
		go drainAndClose(r.Body)
	}
}

func ClosedByMethodValue(address string) {
	r, err := http.Get(address)
	if err != nil {
		return
	}
	done := r.Body.Close
	defer done()
}

func ClosedWithArgument(address string) {
	r, err := http.Get(address)
	if err != nil {
		return
	}
	defer func(body io.ReadCloser) { _ = body.Close() }(r.Body)
}

func OnlyPrinted(address string) {
	r, err := http.Get(address) // bug: resource/leak
	if err != nil {
		return
	}
	defer func(body io.ReadCloser) { fmt.Println(io.ReadAll(body)) }(r.Body)
}

func BodyInVariable(address string) (io.ReadCloser, error) {
	r, err := http.Get(address)
	if err != nil {
		return nil, err
	}
	body := r.Body
	return body, nil
}

func fetch(address string) (*http.Response, error) { return http.Get(address) }

func FetchedByHelper(address string) int {
	r, err := fetch(address) // bug: resource/leak
	if err != nil {
		return 0
	}
	return r.StatusCode
}

type Service struct {
	mu      sync.Mutex
	cancel  context.CancelFunc
	cancels map[int]context.CancelFunc
	jobs    map[int]*Job
	head    *Job
}

func (s *Service) Start(ctx context.Context) context.Context {
	ctx, s.cancel = context.WithCancel(ctx)
	return ctx
}

func (s *Service) StartJob(ctx context.Context, id int) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	s.cancels[id] = cancel
	return ctx
}

func (s *Service) StartIfNew(ctx context.Context, id int) context.Context {
	ctx, cancel := context.WithCancel(ctx) // bug: resource/leak
	if s.cancels[id] != nil {
		return nil
	}
	s.cancels[id] = cancel
	return ctx
}

func CancelledLater(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	time.AfterFunc(time.Second, cancel)
	return ctx
}

func CancelReplaced(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ctx, cancel = context.WithTimeout(ctx, time.Second) // bug: resource/leak
	log.Print(cancel != nil)
	return ctx.Err()
}

func CancelPerTrip(ctx context.Context, work func(context.Context) error) {
	for range 3 {
		limited, cancel := context.WithTimeout(ctx, time.Second) // bug: resource/leak
		if work(limited) != nil {
			continue
		}
		cancel()
	}
}

func StatementBeforeError(db *sql.DB) error {
	stmt, err := db.Prepare("select 1")
	defer stmt.Close() // bug: value/nil
	if err != nil {
		return err
	}
	return nil
}

func RollbackBeforeError(db *sql.DB) error {
	tx, err := db.Begin()
	defer func() {
		if err := tx.Rollback(); err != nil { // bug: value/nil
			log.Print(err)
		}
	}()
	if err != nil {
		return err
	}
	return tx.Commit()
}

func ClosedOnError(address string) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		conn.Close() // bug: value/nil
		return err
	}
	return conn.Close()
}

func ElseOfAssertion(x any) int {
	if job, ok := x.(*Job); ok {
		return 0
	} else {
		return job.ID // bug: value/nil
	}
}

func SecondAssertionFails(x, y any) int {
	a, ok := x.(*Job)
	b, _ := y.(*Job)
	if !ok {
		return 0
	}
	return a.ID + b.ID // bug: value/nil
}

func AssertedToInterface(x any) string {
	s, ok := x.(fmt.Stringer)
	if !ok {
		return "not " + s.String() // bug: value/nil
	}
	return ""
}

func AssertedToValue(x any) int {
	job, ok := x.(Job)
	if !ok {
		return job.ID
	}
	return 1
}

func FlagSetAlone(fast, slow bool) int {
	var job *Job
	ready := false
	if fast {
		job, ready = &Job{}, true
	} else if slow {
		ready = true
	}
	if ready {
		return job.ID // bug: value/nil
	}
	return 0
}

func NumberAsFlag(kind string) int {
	var job *Job
	mode := 0
	switch kind {
	case "a":
		job, mode = &Job{}, 1
	case "b":
		mode = 2
	}
	if mode == 1 {
		return job.ID
	}
	return mode
}

func FlagFromTest(job *Job) int {
	missing := job == nil
	if missing {
		return job.ID // bug: value/nil
	}
	return 0
}

func FlagFromTestRightly(job *Job) int {
	has := job != nil
	log.Print(has)
	if has {
		return job.ID
	}
	return 0
}

func FlagOfOtherPointer(a, b bool) int {
	var x, y *Job
	hasX, hasY := false, false
	if a {
		x, hasX = &Job{}, true
	}
	if b {
		y, hasY = &Job{}, true
	}
	if hasY {
		return y.ID + x.ID // bug: value/nil
	}
	log.Print(hasX)
	return 0
}

func ByNumber(names []string, text string) string {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > len(names) {
		return ""
	}
	return names[n] // bug: value/bounds
}

func LengthFirst(data []byte, at uint32) byte {
	if uint32(len(data)) < at {
		return 0
	}
	return data[at] // bug: value/bounds
}

func WidenedIndex(data []byte, at uint16) byte {
	if int(at) > len(data) {
		return 0
	}
	return data[at] // bug: value/bounds
}

func NextAdmitted(data []byte, at int) byte {
	if at < 0 || at+1 > len(data) {
		return 0
	}
	return data[at]
}

func LastByte(s string) byte {
	n := len(s)
	return s[n] // bug: value/bounds
}

type reporter struct{ lines int }

func (r *reporter) Fatal(string) { r.lines++ }

func (r *reporter) Exit() { r.lines = 0 }

func (r *reporter) give() { panic(r.lines) }

func NamedFatal(r *reporter, job *Job) int {
	if job == nil {
		r.Fatal("no job")
		r.Exit()
	}
	return job.ID // bug: value/nil
}

func NamedGive(r *reporter, job *Job) int {
	if job == nil {
		r.give()
	}
	return job.ID
}

func NamedFatalKeepsFile(r *reporter, path string) {
	f, err := os.Open(path) // bug: resource/leak
	if err != nil {
		return
	}
	if f.Sync() != nil {
		r.Fatal("cannot sync")
		return
	}
	f.Close()
}

func TickerIfAsked(d time.Duration, done <-chan bool) {
	var ticker *time.Ticker
	var ticks <-chan time.Time
	if d > 0 {
		ticker = time.NewTicker(d)
		ticks = ticker.C
	}
	select {
	case <-ticks:
		ticker.Reset(d)
	case <-done:
	}
}

func TickerChannelOfNil(d time.Duration, done <-chan bool) {
	var ticker *time.Ticker
	if d > 0 {
		ticker = time.NewTicker(d)
	}
	select {
	case <-ticker.C: // bug: value/nil
	case <-done:
	}
}

func retry(work func()) { work() }

func ShadowedInClosure(path string) (err error) {
	retry(func() {
		data, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(path, data, 0o600) // bug: value/unused
		}
	})
	return err
}

func OverwrittenAfterClosure(path string) error {
	var err error
	func() {
		err = os.Remove(path) // bug: value/unused
	}()
	err = os.Mkdir(path, 0o700)
	return err
}

func ByOnce(once *sync.Once, path string) error {
	var err error
	once.Do(func() { err = os.Remove(path) })
	return err
}

func TargetInElse(err error) string {
	var cause *url.Error
	if errors.As(err, &cause) {
		return ""
	} else if cause.Timeout() { // bug: value/nil
		return "slow"
	}
	return "other"
}

func TargetOr(err error) bool {
	var cause *fs.PathError
	return errors.As(err, &cause) || cause.Op == "open" // bug: value/nil
}

func TargetNotOr(err error) bool {
	var cause *fs.PathError
	return !errors.As(err, &cause) || cause.Op == "open"
}

func OtherTarget(err error) string {
	var path *fs.PathError
	var link *os.LinkError
	if errors.As(err, &path) {
		return path.Op
	}
	if errors.As(err, &link) {
		return path.Op // bug: value/nil
	}
	return ""
}

func TargetByFlag(err error) string {
	var cause *fs.PathError
	matched := errors.As(err, &cause)
	if !matched {
		return ""
	}
	return cause.Op
}

func TargetBySwitch(err error) string {
	var cause *fs.PathError
	switch {
	case err == nil:
		return ""
	case errors.As(err, &cause):
		return cause.Op
	default:
		return cause.Path // bug: value/nil
	}
}

func TargetTested(err error) string {
	var cause *fs.PathError
	errors.As(err, &cause)
	if cause != nil {
		return cause.Op
	}
	return ""
}

type jobError struct{}

func (*jobError) Error() string { return "job" }

func run(id int) (int, *jobError) {
	if id < 0 {
		return 0, &jobError{}
	}
	return id, nil
}

func forward(id int) (int, error) { return run(id) }

func forwardAgain(id int) error {
	_, err := forward(id)
	return err
}

func TypedNilOfTwo(id int) int {
	n, err := forward(id)
	if err != nil { // bug: value/condition
		return 0
	}
	return n
}

func TypedNilTwoDeep(id int) bool {
	return forwardAgain(id) == nil // bug: value/condition
}

func TypedNilIntoOldError(path string) error {
	_, err := os.Stat(path)
	if err != nil {
		return err
	}
	_, err = run(len(path))
	if err != nil { // bug: value/condition
		return err
	}
	return nil
}

func (s *Service) job(id int) (*Job, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if job, ok := s.jobs[id]; ok {
		return job, true
	}
	return nil, false
}

func (s *Service) RunJob(id int) error {
	job, found := s.job(id)
	if !found {
		log.Printf("no job %d", id)
	}
	return job.Run() // bug: value/nil
}

func (s *Service) RunAll() {
	s.mu.Lock()
	for id := range s.jobs {
		s.RunJob(id) // bug: resource/lock
	}
	s.mu.Unlock()
}

func (s *Service) unlockWith(err error) error {
	s.mu.Unlock()
	return err
}

func (s *Service) ThroughHelper(id int) error {
	s.mu.Lock() // bug: resource/lock
	if id < 0 {
		return s.unlockWith(fs.ErrInvalid)
	}
	if s.jobs[id] == nil {
		return fs.ErrNotExist
	}
	return s.unlockWith(nil)
}

func (s *Service) OtherFlag(shared, exclusive bool) {
	if shared {
		s.mu.Lock() // bug: resource/lock
	}
	s.head = nil
	if exclusive {
		s.mu.Unlock()
	}
}
