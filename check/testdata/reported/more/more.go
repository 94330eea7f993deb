// Package more has further forms of each kind of fault.
package more

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

type Account struct {
	Owner   string
	Balance int
}

type Bank struct {
	mu       sync.RWMutex
	accounts map[string]*Account
	client   *http.Client
}

func (b *Bank) lookup(owner string) (*Account, error) {
	a, ok := b.accounts[owner]
	if !ok {
		return nil, fmt.Errorf("no account of %s", owner)
	}
	return a, nil
}

func (b *Bank) Balance(owner string) int {
	a, _ := b.lookup(owner)
	return a.Balance // bug: value/nil
}

func (b *Bank) Transfer(from, to string, sum int) error {
	source, err := b.lookup(from)
	if err != nil {
		return err
	}
	target, _ := b.lookup(to)
	source.Balance -= sum
	target.Balance += sum // bug: value/nil
	return nil
}

func richest(all []*Account) *Account {
	var best *Account
	for _, a := range all {
		if best == nil || a.Balance > best.Balance {
			best = a
		}
	}
	return best
}

func RichestOwner(all []*Account) string {
	return richest(all).Owner // bug: value/nil
}

func ownerOf(a *Account) string {
	return a.Owner // bug: value/nil
}

func OwnerIfOpen(open bool) string {
	var a *Account
	if open {
		a = new(Account)
	}
	return ownerOf(a)
}

func ByEnvironment() int {
	var a *Account
	if os.Getenv("ACCOUNT") != "" {
		a = &Account{}
	}
	return a.Balance // bug: value/nil
}

func ByPrefix(name string) int {
	var a *Account
	if strings.HasPrefix(name, "a") {
		a = &Account{}
	} else if strings.HasPrefix(name, "b") {
		a = &Account{Balance: 1}
	}
	fmt.Println("looking at", name)
	return a.Balance // bug: value/nil
}

func ByTypeSwitch(x any) int {
	var a *Account
	switch x := x.(type) {
	case *Account:
		a = x
	case Account:
		a = &x
	}
	return a.Balance // bug: value/nil
}

func UsedInLoop(names []string, shared bool) {
	var out *bytes.Buffer
	if shared {
		out = new(bytes.Buffer)
	}
	for _, name := range names {
		out.WriteString(name) // bug: value/nil
	}
}

func UsedUnderLength(names []string, shared bool) {
	var seen map[string]bool
	if shared {
		seen = map[string]bool{}
	}
	if len(names) > 0 {
		seen[names[0]] = true // bug: value/nil
	}
}

func PatternMayBeBad(pattern, text string) bool {
	re, _ := regexp.Compile(pattern)
	return re.MatchString(text) // bug: value/nil
}

func ZipBeforeError(r io.Reader) ([]byte, error) {
	z, err := gzip.NewReader(r)
	defer z.Close() // bug: value/nil
	if err != nil {
		return nil, err
	}
	return io.ReadAll(z)
}

func ListenerBeforeError(address string) error {
	l, err := net.Listen("tcp", address)
	defer func() {
		log.Print("closing")
		if cerr := l.Close(); cerr != nil { // bug: value/nil
			log.Print(cerr)
		}
	}()
	return err
}

func shut(c io.Closer) { c.Close() }

func (b *Bank) HelperBeforeError(q *http.Request) error {
	reply, err := b.client.Do(q)
	defer shut(reply.Body) // bug: value/nil
	if err != nil {
		return fmt.Errorf("do: %w", err)
	}
	return nil
}

func (b *Bank) NamedErrorInClosure(q *http.Request) (err error) {
	reply, err := b.client.Do(q)
	defer func() {
		err = errors.Join(err, reply.Body.Close()) // bug: value/nil
	}()
	if err != nil {
		return err
	}
	return nil
}

func (b *Bank) GuardedInClosure(q *http.Request) error {
	reply, err := b.client.Do(q)
	defer func() {
		if reply != nil {
			reply.Body.Close()
		}
	}()
	return err
}

func ExitCode(err error) int {
	exit, ok := err.(*exec.ExitError)
	if !ok {
		return exit.ExitCode() // bug: value/nil
	}
	return 0
}

func ExitCodeBlindly(cmd *exec.Cmd) []byte {
	var exit *exec.ExitError
	if err := cmd.Run(); err != nil {
		errors.As(err, &exit)
		return exit.Stderr // bug: value/nil
	}
	return nil
}

func SyntaxOffset(err error) int64 {
	var syntax *json.SyntaxError
	if ok := errors.As(err, &syntax); !ok {
		log.Printf("other error: %v", err)
	}
	return syntax.Offset // bug: value/nil
}

func SlowOnlyIfNot(err error) bool {
	var network net.Error
	if !errors.As(err, &network) && network.Timeout() { // bug: value/nil
		return true
	}
	return false
}

func DecodedPointer(data []byte) int {
	var a *Account
	if err := json.Unmarshal(data, &a); err != nil {
		return 0
	}
	return a.Balance
}

func fill(a **Account) { *a = &Account{} }

func FilledByHelper() int {
	var a *Account
	fill(&a)
	return a.Balance
}

func HasFlag(accounts []Account, owner string) int {
	var match *Account
	missing := true
	for i := range accounts {
		if accounts[i].Owner == owner {
			match, missing = &accounts[i], false
		}
	}
	if missing {
		return match.Balance // bug: value/nil
	}
	return match.Balance + 1
}

func SkipsTest(t *testing.T, a *Account) int {
	if a == nil {
		t.Skip("no account")
	}
	return a.Balance
}

func OnlyMarksTest(t *testing.T, a *Account) int {
	if a == nil {
		t.Error("no account")
	}
	return a.Balance // bug: value/nil
}

type limitError struct{ limit int }

func (e *limitError) Error() string { return "over the limit" }

func (b *Bank) within(sum int) (fault *limitError) {
	if sum > 100 {
		fault = &limitError{100}
	}
	return fault
}

func (b *Bank) check(sum int) error {
	fault := b.within(sum)
	return fault
}

func (b *Bank) Pay(sum int) string {
	if b.check(sum) != nil { // bug: value/condition
		return "refused"
	}
	return "paid"
}

func (b *Bank) Owners() (owners []string) {
	b.mu.RLock() // bug: resource/lock
	if len(b.accounts) == 0 {
		return nil
	}
	for owner := range b.accounts {
		owners = append(owners, owner)
	}
	b.mu.RUnlock()
	return owners
}

func (b *Bank) open(owner string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.accounts[owner] = &Account{}
}

func (b *Bank) Ensure(owner string) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	if b.accounts[owner] == nil {
		b.open(owner) // bug: resource/lock
	}
}

func (b *Bank) lock() { b.mu.Lock() }

func (b *Bank) unlock() { b.mu.Unlock() }

func (b *Bank) Close(owner string) error {
	b.lock() // bug: resource/lock
	if _, err := b.lookup(owner); err != nil {
		return err
	}
	delete(b.accounts, owner)
	b.unlock()
	return nil
}

func decode(r io.Reader, v any) error { return json.NewDecoder(r).Decode(v) }

func decodeAndClose(r *http.Response, v any) error {
	if r.StatusCode != http.StatusOK {
		return errors.New(r.Status)
	}
	defer r.Body.Close()
	return decode(r.Body, v)
}

func (b *Bank) ClosedOnlyIfOK(address string, v any) error {
	reply, err := b.client.Get(address) // bug: resource/leak
	if err != nil {
		return err
	}
	return decodeAndClose(reply, v)
}

func (b *Bank) WrappedInNopCloser(address string) {
	reply, err := b.client.Get(address) // bug: resource/leak
	if err != nil {
		return
	}
	defer shut(io.NopCloser(reply.Body))
}

func Deadline(ctx context.Context, slow bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithDeadline(ctx, time.Now()) // bug: resource/leak
	if slow {
		return context.WithCancel(ctx)
	}
	return ctx, cancel
}

func CancelSent(ctx context.Context, stops chan<- context.CancelFunc) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	stops <- cancel
	return ctx
}

func InclusiveRange(cells []int, from, to int) (sum int) {
	if from < 0 || to > len(cells) {
		return 0
	}
	for i := from; i <= to; i++ {
		sum += cells[i] // bug: value/bounds
	}
	return sum
}

func Column(record []string, column int) string {
	if column >= 0 && column <= len(record) {
		return strings.TrimSpace(record[column]) // bug: value/bounds
	}
	return ""
}

func noError(t testing.TB, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func StoppedThroughInterface(t testing.TB, r io.Reader) {
	z, err := gzip.NewReader(r)
	noError(t, err)
	z.Close()
}

func OnlyWrapped(address string) (*json.Decoder, error) {
	conn, err := net.Dial("tcp", address)
	return json.NewDecoder(conn), err
}

type key struct{ name string }

var ownerKey = &key{"owner"}

func (k *key) in(accounts map[*key]*Account) *Account {
	if a, ok := accounts[k]; ok {
		return a
	}
	return nil
}

func FixedKey(accounts map[*key]*Account) int { return ownerKey.in(accounts).Balance }

func eitherOne(a *Account, owner string) string {
	if owner == "" {
		return a.Owner
	}
	return owner
}

func ByOwner(owner string) string { return eitherOne(nil, "Mr "+owner) }

type Side int

const (
	Debit Side = iota
	Credit
)

func BySide(side Side, debit, credit *Account) int {
	var a *Account
	switch side {
	case Debit:
		a = debit
	case Credit:
		a = credit
	}
	return a.Balance
}

func accountIn(ctx context.Context) *Account {
	if a, ok := ctx.Value(ownerKey).(*Account); ok {
		return a
	}
	return nil
}

func FromContext(ctx context.Context) int { return accountIn(ctx).Balance }
