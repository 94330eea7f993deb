package kinds

import (
	"iter"
	"os"
	"sync"
)

func run(do func()) { do() }

func locked(mu *sync.Mutex, do func()) {
	mu.Lock()
	defer mu.Unlock()
	run(do)
}

func DeferredAfterTheReturn(f *os.File) error {
	_, err := f.WriteString("a")
	defer func() {
		if closeErr := f.Close(); err == nil {
			err = closeErr // bug: value/unused
		}
	}()
	return err
}

func DeferredPlainly(f *os.File) error {
	var err error
	defer func() { err = f.Close() }() // bug: value/unused
	return err
}

func DeferredIntoResult(f *os.File) (err error) {
	defer func() { err = f.Close() }()
	return nil
}

func ReadByEarlierDefer(f *os.File) {
	var err error
	defer func() { println(err) }()
	defer func() { err = f.Close() }()
}

func ReadByDefer(name string) {
	var err error
	defer func() { println(err) }()
	err = os.Remove(name)
}

func ArgumentOfDefer(name string) {
	var err error
	defer println(err)
	err = os.Remove(name) // bug: value/unused
}

func OverwrittenByCaller(mu *sync.Mutex, a, b string) (err error) {
	locked(mu, func() {
		err = os.Remove(a) // bug: value/unused
	})
	err = os.Remove(b)
	return err
}

func OverwrittenInClosure(a, b string) (err error) {
	run(func() {
		err = os.Remove(a) // bug: value/unused
		err = os.Remove(b)
	})
	return err
}

func KeptByUnseenCode(register func(func()), wait func(), name string) (err error) {
	register(func() { err = os.Remove(name) })
	err = nil
	wait()
	return err
}

func NeverReadAfterUnseenCode(once *sync.Once, name string) error {
	err := os.Remove(name)
	if err != nil {
		return err
	}
	once.Do(func() {
		err = os.Mkdir(name, 0o700) // bug: value/unused
	})
	return nil
}

func Counter() func() int {
	n := 0
	return func() int {
		old := n
		n = old + 1
		return old
	}
}

func InGoroutine(name string) error {
	var err error
	var wg sync.WaitGroup
	wg.Go(func() { err = os.Remove(name) })
	wg.Wait()
	return err
}

func Nested(name string) error {
	_, err := os.Stat(name)
	if err != nil {
		return err
	}
	run(func() {
		run(func() {
			err = os.Remove(name) // bug: value/unused
		})
	})
	return nil
}

func ReadByAnotherClosure(name string) {
	var err error
	remove := func() { err = os.Remove(name) }
	show := func() { println(err) }
	remove()
	show()
}

func Recursive(n int) int {
	var walk func(int) int
	walk = func(n int) int {
		if n == 0 {
			return 0
		}
		return walk(n - 1)
	}
	return walk(n)
}

func InRangeBody(names iter.Seq[string]) (err error) {
	for name := range names {
		err = os.Remove(name)
	}
	return err
}

func ReadInOpenOrder(name string) (error, bool) {
	var err error
	remove := func() bool { err = os.Remove(name); return true }
	return err, remove()
}

func KeptForDebugging(name string) {
	err := os.Remove(name)
	show := func() { println(err) }
	_ = show
}
