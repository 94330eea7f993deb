package locks

import (
	"errors"
	"log"
	"sync"
)

type Cache struct {
	mu     sync.RWMutex
	items  map[string]int
	shared bool
	next   *Cache
}

func (c *Cache) Get(k string) int {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.items[k]
}

func (c *Cache) Set(k string, v int) {
	c.mu.Lock()
	defer func() { c.mu.Unlock() }()
	c.items[k] = v
}

func (c *Cache) Forgotten(k string) {
	c.mu.Lock() // bug: resource/lock
	delete(c.items, k)
}

type Gauge struct {
	mu sync.RWMutex
	n  int
}

func (g *Gauge) WrongUnlock() int {
	g.mu.RLock() // bug: resource/lock
	defer g.mu.Unlock()
	return g.n
}

func (c *Cache) Upgraded(k string) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if c.items[k] == 0 {
		c.Set(k, 1) // bug: resource/lock
	}
}

func (c *Cache) ReadsUnderWrite(k string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.items[k] = c.Get(k) // bug: resource/lock
}

func (c *Cache) Typo() {
	c.mu.Lock()
	defer c.mu.Lock() // bug: resource/lock
}

func (c *Cache) Another(other *Cache) {
	c.mu.Lock()
	defer c.mu.Unlock()
	other.Set("a", 1)
	c.next.Set("a", 1)
	go c.Set("b", 1)
}

func (c *Cache) CheckedTwice() {
	c.mu.RLock()
	if c.items != nil {
		c.mu.RUnlock()
		return
	}
	c.mu.RUnlock()
	c.mu.Lock() // bug: resource/lock
	if c.items != nil {
		return
	}
	c.items = map[string]int{}
	c.mu.Unlock()
}

func (c *Cache) FieldTestedTwice() {
	if c.shared {
		c.mu.Lock()
	}
	log.Print(c)
	if c.shared {
		c.mu.Unlock()
	}
}

func (c *Cache) isShared() bool { return c.shared }

func (c *Cache) AskedTwice() {
	if c.isShared() {
		c.mu.Lock()
	}
	c.items["a"]++
	if c.isShared() {
		c.mu.Unlock()
	}
}

func (c *Cache) put(k string, lock bool) {
	if lock {
		c.mu.Lock()
		defer c.mu.Unlock()
	}
	c.items[k] = 1
}

func (c *Cache) ToldNotTo() {
	c.mu.Lock()
	c.put("a", false)
	c.put("a", true) // bug: resource/lock
	c.mu.Unlock()
}

func (c *Cache) ByFlag(k string) {
	c.mu.Lock()
	held := true
	defer func() {
		if held {
			c.mu.Unlock()
		}
	}()
	if k == "" {
		return
	}
	held = false
	c.mu.Unlock()
}

func (c *Cache) Continued(keys []string) {
	for _, k := range keys {
		c.mu.Lock() // bug: resource/lock
		if k == "" {
			continue
		}
		c.mu.Unlock()
	}
}

func (c *Cache) pause(wait func()) {
	c.mu.Unlock()
	wait()
	c.mu.Lock()
}

func (c *Cache) Pauses(wait func()) {
	c.mu.Lock()
	for len(c.items) == 0 {
		c.pause(wait)
	}
	c.mu.Unlock()
}

func (c *Cache) Tried() bool {
	if !c.mu.TryLock() {
		return false
	}
	defer c.mu.Unlock()
	return true
}

func (c *Cache) Guard() func() {
	c.mu.Lock()
	return c.mu.Unlock
}

func (c *Cache) InBackground() {
	c.mu.Lock()
	go func() {
		defer c.mu.Unlock()
		clear(c.items)
	}()
}

func (c *Cache) Panics(k string) {
	c.mu.Lock()
	if k == "" {
		panic("no key")
	}
	c.mu.Unlock()
}

func (c *Cache) HandOverHand() {
	c.mu.Lock()
	for c.next != nil {
		next := c.next
		next.mu.Lock()
		c.mu.Unlock()
		c = next
	}
	c.mu.Unlock()
}

func All(caches []*Cache) {
	for _, c := range caches {
		c.mu.Lock()
	}
	log.Print(caches)
	for i := range caches {
		caches[i].mu.Unlock()
	}
}

func Indexed(caches []Cache, i int) {
	caches[i].mu.Lock() // bug: resource/lock
	if caches[i].shared {
		return
	}
	caches[i].mu.Unlock()
}

type Door struct {
	sync.Mutex
	closed bool
}

func (d *Door) enter() error {
	d.Lock()
	if d.closed {
		d.Unlock()
		return errors.New("closed")
	}
	return nil
}

func (d *Door) Pass() error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.Unlock()
	return nil
}

func (d *Door) Stuck(wide bool) error {
	if err := d.enter(); err != nil { // bug: resource/lock
		return err
	}
	if wide {
		return errors.New("too wide")
	}
	d.Unlock()
	return nil
}

var (
	registry sync.Mutex
	names    []string
)

func register(name string) {
	registry.Lock()
	defer registry.Unlock()
	names = append(names, name)
}

func RegisterAll(all []string) {
	registry.Lock()
	defer registry.Unlock()
	for _, name := range all {
		register(name) // bug: resource/lock
	}
}

func Waits(cond *sync.Cond, ready func() bool) {
	cond.L.Lock()
	for !ready() {
		cond.Wait()
	}
	cond.L.Unlock()
}

func (c *Cache) RelockedOnReturn(work func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		clear(c.items)
	}()
	work()
}

func (c *Cache) ProbablyEnds(logger interface{ Fatal(...any) }) {
	c.mu.Lock()
	if c.shared {
		logger.Fatal("shared")
		return
	}
	c.mu.Unlock()
}

func (c *Cache) flush() error {
	c.mu.Lock() // bug: resource/lock
	if c.shared {
		return errors.New("shared")
	}
	c.mu.Unlock()
	return nil
}

// The fault of flush is reported once.
func (c *Cache) FlushesTwice() {
	c.mu.Lock()
	c.mu.Unlock()
	c.flush()
	c.flush()
}

type Visit struct{ door *Door }

func (v *Visit) init(d *Door) { v.door = d }
func (v *Visit) End()         { v.door.Unlock() }

func (d *Door) Begin() *Visit {
	d.Lock()
	v := new(Visit)
	v.init(d)
	return v
}

func (d *Door) VisitsTwice() {
	d.Begin().End()
	d.Begin().End()
}
