// Package kinds sets each kind of nil bug beside correct code that looks like it.
package kinds

import (
	"database/sql"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
)

type user struct {
	name string
	boss *user
	tags map[string]bool
}

var ErrAbsent = errors.New("absent")

func load(id int) (*user, error) {
	if id < 0 {
		return nil, ErrAbsent
	}
	return &user{}, nil
}

func loadIfAny(id int) (*user, error) {
	if id == 0 {
		return nil, nil
	}
	return load(id)
}

func forward(id int) (*user, error) { return load(id) }

func Logged(id int) string {
	u, err := load(id)
	if err != nil {
		log.Print(err)
	}
	return u.name // bug: value/nil
}

func InTheMessage(id int) error {
	u, err := load(id)
	if err != nil {
		return fmt.Errorf("%s: %w", u.name, err) // bug: value/nil
	}
	return nil
}

func WrongError(a, b int) string {
	u, err := load(a)
	v, other := load(b)
	if err != nil {
		return fmt.Sprint(other)
	}
	return u.name +
		v.name // bug: value/nil
}

func Overwritten(a, b int) string {
	u, err := forward(a)
	v, err := forward(b)
	if err != nil {
		return ""
	}
	return v.name +
		u.name // bug: value/nil
}

func NilWithoutError(id int) string {
	u, err := loadIfAny(id)
	if err != nil {
		return ""
	}
	return u.name // bug: value/nil
}

func BothTested(id int) string {
	u, err := loadIfAny(id)
	if err != nil || u == nil {
		return ""
	}
	return u.name
}

func OneErrorOnly(path string) bool {
	info, err := os.Stat(path)
	if os.IsNotExist(err) {
		return false
	}
	return info.IsDir() // bug: value/nil
}

func EveryError(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func RowsClosedEarly(db *sql.DB) error {
	rows, err := db.Query("select 1")
	defer rows.Close() // bug: value/nil
	return err
}

func FileClosedEarly(path string) error {
	f, err := os.Open(path)
	defer f.Close() // a nil *os.File returns an error
	return err
}

func ConnClosedEarly(address string) error {
	conn, err := net.Dial("tcp", address)
	defer conn.Close() // bug: value/nil
	return err
}

func AcceptGoesOn(l net.Listener) {
	for {
		conn, err := l.Accept()
		if err != nil {
			log.Print(err)
		}
		conn.Close() // bug: value/nil
	}
}

func ParsedBlindly(raw string) string {
	u, _ := url.Parse(raw)
	return u.Host // bug: value/nil
}

func ParsedConstant() bool {
	u, _ := url.Parse("https://example.com")
	re, _ := regexp.Compile("a+")
	return re.MatchString(u.Host)
}

func BodyIfAny(c *http.Client, q *http.Request) error {
	reply, err := c.Do(q)
	if reply != nil {
		defer reply.Body.Close()
	}
	if err != nil {
		return err
	}
	_, err = io.ReadAll(reply.Body)
	return err
}

func EitherCall(id int) string {
	var u *user
	var err error
	if id > 9 {
		u, err = load(id)
	} else {
		u, err = forward(-id)
	}
	if err != nil {
		return ""
	}
	return u.name
}

func Chained(id int) string {
	u, err := load(id)
	if err == nil {
		err = os.Chdir(u.name)
	}
	if err != nil {
		return ""
	}
	return u.name
}

func Fallback(id int) string {
	u, err := load(id)
	if err != nil {
		u = &user{}
	}
	return u.name
}

func SecondTry(id int) string {
	u, err := load(id)
	if err != nil {
		if u, err = load(-id); err != nil {
			return ""
		}
	}
	return u.name
}

func Retried(id int) string {
	var u *user
	var err error
	for range 3 {
		if u, err = load(id); err == nil {
			break
		}
	}
	if err != nil {
		return ""
	}
	return u.name
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func ByHelper(id int) string {
	u, err := load(id)
	must(err)
	return u.name
}

func ByFlag(id int) string {
	u, err := load(id)
	failed := err != nil
	if failed {
		return ""
	}
	return u.name
}

func BySwitch(id int) string {
	switch u, err := load(id); {
	case errors.Is(err, ErrAbsent):
		return "absent"
	case err != nil:
		return "failed"
	default:
		return u.name
	}
}

func CapturedError(id int) (name string, err error) {
	defer func() { log.Print(err) }()
	u, err := load(id)
	if err != nil {
		return "", err
	}
	return u.name, nil
}

func CapturedResult(c *http.Client, q *http.Request) error {
	reply, err := c.Do(q)
	if err != nil {
		return err
	}
	defer func() { reply.Body.Close() }()
	return nil
}

func ClosureTestsError(c *http.Client, q *http.Request) {
	reply, err := c.Do(q)
	defer func() {
		if err == nil {
			reply.Body.Close()
		}
	}()
}

func InField(u *user, id int) (err error) {
	if u.boss, err = load(id); err != nil {
		return err
	}
	u.boss.name = "boss"
	return nil
}

func Collected(a, b int) (string, error) {
	u, first := load(a)
	v, second := load(b)
	if err := errors.Join(first, second); err != nil {
		return "", err
	}
	return u.name + v.name, nil
}

func Listed(a int) (string, []error) {
	var errs []error
	u, err := load(a)
	if err != nil {
		errs = append(errs, err)
	}
	if len(errs) > 0 {
		return "", errs
	}
	return u.name, nil
}

type logger interface{ Stop(...any) }

func UnseenExit(l logger, id int) string {
	u, err := load(id)
	if err != nil {
		l.Stop("no user")
	}
	return u.name
}

func NilError(path string) string {
	err := os.Remove(path)
	if err == nil {
		return err.Error() // bug: value/nil
	}
	return ""
}

func OtherError(path string) string {
	if err := os.Remove(path); err != nil {
		return ""
	} else if other := os.Remove(path + "~"); other != nil {
		return err.Error() // bug: value/nil
	}
	return ""
}

func NoBlock(data []byte) []byte {
	block, _ := pem.Decode(data)
	return block.Bytes // bug: value/nil
}

func UntilItWorks(id int) string {
	var u *user
	for err := errors.New("not yet"); err != nil; id++ {
		u, err = load(id)
	}
	return u.name
}

func partly(id int) (*user, error) {
	if id == 0 {
		return &user{}, io.EOF
	}
	return load(id)
}

func ToleratedError(id int) string {
	u, err := partly(id)
	if err != nil && err != io.EOF {
		return ""
	}
	return u.name
}

func ToleratedWrongly(id int) string {
	u, err := load(id)
	if err != nil && !errors.Is(err, ErrAbsent) {
		return ""
	}
	return u.name // bug: value/nil
}

func ToleratedAndReplaced(id int) string {
	u, err := load(id)
	if err != nil && !errors.Is(err, ErrAbsent) {
		return ""
	}
	if errors.Is(err, ErrAbsent) {
		u = &user{}
	}
	return u.name
}

func NeedlessTest(c *http.Client, q *http.Request) int {
	reply, err := c.Do(q)
	if err != nil {
		return 0
	}
	if reply != nil && reply.Body != nil {
		defer reply.Body.Close()
	}
	return reply.StatusCode
}

func NoReturnAfterReply(w http.ResponseWriter, q *http.Request) {
	cookie, err := q.Cookie("id")
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
	fmt.Fprint(w, cookie.Value) // bug: value/nil
}

func Shadowed(id int) string {
	var u *user
	if id > 0 {
		u, err := load(id)
		if err != nil {
			return ""
		}
		log.Print(u.name)
	}
	return u.name // bug: value/nil
}

func StatusBeforeError(c *http.Client, q *http.Request) (err error) {
	defer func() { log.Print(err) }()
	reply, err := c.Do(q)
	if reply.StatusCode != http.StatusOK || err != nil { // bug: value/nil
		return err
	}
	return nil
}

func ErrorOrStatus(c *http.Client, q *http.Request) error {
	reply, err := c.Do(q)
	if err != nil || reply.StatusCode != http.StatusOK {
		return fmt.Errorf("status %d: %w", reply.StatusCode, err) // bug: value/nil
	}
	return nil
}

func StatusOrError(c *http.Client, q *http.Request) string {
	reply, err := c.Do(q)
	if err != nil || reply.StatusCode != http.StatusOK {
		return err.Error() // bug: value/nil
	}
	return ""
}

func InGoroutine(l net.Listener) {
	conn, err := l.Accept()
	go func() {
		conn.Close() // bug: value/nil
	}()
	log.Print(err)
}

func WalkIgnoresError(paths []string) (size int64) {
	for _, path := range paths {
		info, err := os.Lstat(path)
		if err != nil {
			log.Print(err)
		}
		size += info.Size() // bug: value/nil
	}
	return size
}

func SkipsOnError(paths []string) (size int64) {
	for _, path := range paths {
		info, err := os.Lstat(path)
		if err != nil {
			continue
		}
		size += info.Size()
	}
	return size
}

type repository interface {
	Find(id int) (*user, error)
}

func ThroughInterface(r repository, id int) (string, error) {
	u, err := r.Find(id)
	name := u.name // bug: value/nil
	if err != nil {
		return "", err
	}
	return name, nil
}

func ReturnedWithError(r repository, id int) (string, error) {
	u, err := r.Find(id)
	return u.name, err
}

func SwallowsError(id int) *user {
	u, err := load(id)
	if err != nil {
		return nil
	}
	return u
}

func AfterSwallowing(id int) string {
	return SwallowsError(id).name // bug: value/nil
}

func nameOf(u *user, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return u.name, nil
}

func ErrorGoesAlong(id int) (string, error) { return nameOf(load(id)) }

const strict = false

func TestTurnedOff(id int) string {
	u, err := load(id)
	if strict && err != nil {
		return ""
	}
	return u.name // bug: value/nil
}
