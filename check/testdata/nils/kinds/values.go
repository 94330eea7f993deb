package kinds

import (
	"io"
	"log"
	"os"
	"sync"
)

func search(all []*user, name string) *user {
	for _, u := range all {
		if u.name == name {
			return u
		}
	}
	return nil
}

func NotFound(all []*user, name string) *user {
	return search(all, name).boss // bug: value/nil
}

func Found(all []*user, name string) *user {
	if u := search(all, name); u != nil {
		return u.boss
	}
	return nil
}

func LoopFindsNothing(all []*user, name string) *user {
	var match *user
	for _, u := range all {
		if u.name == name {
			match = u
		}
	}
	return match.boss // bug: value/nil
}

func NoDefault(kind string) {
	var w io.Writer
	switch kind {
	case "out":
		w = os.Stdout
	case "err":
		w = os.Stderr
	}
	w.Write(nil) // bug: value/nil
}

func WithDefault(kind string) {
	var w io.Writer
	switch kind {
	case "out":
		w = os.Stdout
	default:
		return
	}
	w.Write(nil)
}

func SameCondition(verbose bool, n int) {
	var u, v *user
	if verbose {
		u = &user{}
	}
	if n > 3 {
		v = &user{}
	}
	if verbose {
		log.Print(u.name)
	}
	if n > 3 {
		log.Print(v.name)
	}
}

func OtherCondition(verbose, loud bool) {
	var u *user
	if verbose {
		u = &user{}
	}
	if loud {
		log.Print(u.name) // bug: value/nil
	}
}

func StrongerCondition(n int) {
	var u *user
	if n > 0 {
		u = &user{}
	}
	if n > 5 {
		log.Print(u.name)
	}
}

func CountedAlong(all []*user) string {
	var last *user
	count := 0
	for _, u := range all {
		last = u
		count++
	}
	if count == 0 {
		return ""
	}
	return last.name
}

func NotEmpty(all []*user) string {
	if len(all) == 0 {
		return ""
	}
	var last *user
	for _, u := range all {
		last = u
	}
	return last.name
}

func HeadAndTail(names []string) *user {
	var head, tail *user
	for _, name := range names {
		u := &user{name: name}
		if head == nil {
			head = u
		} else {
			tail.boss = u
		}
		tail = u
	}
	return head
}

func MapOnOneBranch(big bool) {
	var m map[string]int
	if big {
		m = map[string]int{}
	}
	log.Print(m["read"], len(m))
	m["written"] = 1 // bug: value/nil
}

func MapMadeLazily(u *user, m map[string]int) {
	if u.tags == nil {
		u.tags = map[string]bool{}
	}
	if m == nil {
		m = map[string]int{}
	}
	u.tags["a"], m["a"] = true, 1
}

func MapNeverMade() {
	u := &user{}
	u.tags["a"] = true // bug: value/nil
}

func FuncOnOneBranch(lock bool, mu *sync.Mutex) {
	var unlock func()
	if lock {
		mu.Lock()
		unlock = mu.Unlock
	}
	defer unlock() // bug: value/nil
}

func AbsentKey(users map[int]*user, id int) string {
	u, ok := users[id]
	if !ok {
		log.Print("absent")
	}
	return u.name // bug: value/nil
}

func KeyAdded(users map[int]*user, id int) string {
	u, ok := users[id]
	if !ok {
		u = &user{}
		users[id] = u
	}
	return u.name
}

func lookup(users map[int]*user, id int) (*user, bool) {
	u, ok := users[id]
	return u, ok
}

func OKIgnored(users map[int]*user, id int) string {
	u, _ := lookup(users, id)
	return u.name // bug: value/nil
}

func OKTested(users map[int]*user, id int) string {
	if u, ok := lookup(users, id); ok {
		return u.name
	}
	return ""
}

func AssertionIgnored(x any) string {
	u, _ := x.(*user)
	return u.name // bug: value/nil
}

func TypeSwitch(x any) string {
	switch x := x.(type) {
	case *user:
		return x.name
	case error:
		return x.Error()
	}
	return ""
}

func WrongOperator(u *user) bool {
	return u != nil || u.name == "" // bug: value/nil
}

func GuardEndsEarly(u *user) string {
	if u != nil {
		u.name = "a"
	}
	return u.name // bug: value/nil
}

func FieldTested(u *user) string {
	name := ""
	if u.boss == nil {
		name = "none"
	}
	return name + u.boss.name // bug: value/nil
}

func BothMissing(a, b *user) bool {
	if a == nil && b == nil {
		return true
	}
	return a.name == "" // bug: value/nil
}

func EitherMissing(a, b *user) bool {
	if a == nil && b == nil {
		return true
	}
	if a == nil || b == nil {
		return false
	}
	return a.name == b.name
}

func OneIsSet(a, b *user) string {
	if a == nil && b == nil {
		return ""
	}
	if b == nil {
		return a.name
	}
	return b.name
}

func WalksOffTheEnd(u *user, name string) string {
	for u != nil && u.name != name {
		u = u.boss
	}
	return u.name // bug: value/nil
}

func Title(u *user) string {
	return u.name // bug: value/nil
}

func PassesNil() string { return Title(nil) }

func describe(u *user, long bool) string {
	if long {
		return u.name
	}
	return ""
}

func PassesNilUnused(u *user) string { return describe(nil, false) + describe(u, true) }

func (u *user) Boss() *user {
	if u == nil {
		return nil
	}
	return u.boss
}

func Getter(u *user) string { return u.Boss().name }

func NilReceiver() *user {
	var u *user
	return u.Boss()
}

func StoredAndRead(all []*user, name string) string {
	u := &user{boss: search(all, name)}
	return u.boss.name // bug: value/nil
}

func (u *user) Reset() { u.boss = nil }

func OtherMethodClears(u *user) string { return u.boss.name }

func SetByClosure(each func(func(*user))) string {
	var last *user
	each(func(u *user) { last = u })
	return last.name
}

func (u *user) String() string {
	if u == nil {
		return "nobody"
	}
	return u.name
}

func box(u *user) interface{ String() string } { return u }

func TypedNil() string { return box(nil).String() }

func NamedMap(keys []string) (seen map[string]bool) {
	for _, key := range keys {
		seen[key] = true // bug: value/nil
	}
	return seen
}

func InnerMap(all map[string]map[string]int, key string) {
	inner, ok := all[key]
	if !ok {
		all[key] = map[string]int{}
	}
	inner[key]++ // bug: value/nil
}

func ClearedThenUsed(u *user, drop bool) string {
	if drop {
		u = nil
	}
	return u.name // bug: value/nil
}

func Best(all []*user) string {
	var best *user
	for _, u := range all {
		if best == nil || u.name > best.name {
			best = u
		}
	}
	return best.name // bug: value/nil
}

func FoundFlag(all []*user, name string) string {
	var match *user
	found := false
	for _, u := range all {
		if u.name == name {
			match, found = u, true
			break
		}
	}
	if !found {
		return ""
	}
	return match.name
}

func WrongVariableTested(all []*user, a, b string) string {
	first, second := search(all, a), search(all, b)
	if first == nil {
		return ""
	}
	return first.name + second.name // bug: value/nil
}

func AssertedTwice(x any) string {
	u, ok := x.(*user)
	if !ok && u.name == "" { // bug: value/nil
		return ""
	}
	return "user"
}

func TestComesSecond(all []*user, name string) bool {
	u := search(all, name)
	return u.name != "" && u != nil // bug: value/nil
}

type queue struct{ items []*user }

func (q *queue) front() *user {
	if len(q.items) == 0 {
		return nil
	}
	return q.items[0]
}

func (q *queue) First() string {
	if len(q.items) > 0 {
		return q.front().name
	}
	return ""
}

func Same(a, b *user) bool {
	if a == b {
		return true
	}
	if a == nil && b != nil || b == nil && a != nil {
		return false
	}
	return a.name == b.name
}

// The exit is part of a recursion.
func die(u *user) { report(u) }

func report(u *user) { leave(u) }

func leave(u *user) {
	log.Print(Checked(u))
	os.Exit(1)
}

func Checked(u *user) string {
	if u == nil {
		die(&user{})
	}
	return u.name
}
