// Package cleanup returns a function that releases what was acquired.
package cleanup

import (
	"context"
	"os"
	"time"
)

func open(p string) (*os.File, func(), error) {
	f, err := os.Open(p)
	if err != nil {
		return nil, nil, err
	}
	return f, func() { f.Close() }, nil
}

func Dropped(p string) error {
	f, _, err := open(p) // bug: resource/leak
	if err != nil {
		return err
	}
	_, err = f.Stat()
	return err
}

func Deferred(p string) error {
	f, done, err := open(p) // clean
	if err != nil {
		return err
	}
	defer done()
	_, err = f.Stat()
	return err
}

func limit(c context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(c, time.Second)
}

func CancelDropped(c context.Context) error {
	c, _ = limit(c) // bug: resource/leak
	return c.Err()
}

func stoppable(c context.Context) (context.Context, func()) {
	c, cancel := context.WithCancel(c)
	return c, func() { println(); cancel() }
}

func StopDropped(c context.Context) error {
	c, _ = stoppable(c) // bug: resource/leak
	return c.Err()
}

func StopDeferred(c context.Context) error {
	c, stop := stoppable(c) // clean
	defer stop()
	return c.Err()
}

type App struct{ stop func() }

func Kept(a *App, p string) error {
	_, done, err := open(p) // clean
	a.stop = done
	return err
}

func Passed(p string) (*os.File, func(), error) { return open(p) }

func Wrapped(p string) (func(), error) {
	_, done, err := open(p) // clean
	if err != nil {
		return nil, err
	}
	return func() { println(); done() }, nil
}

func DroppedWrapper(p string) error {
	_, err := Wrapped(p) // bug: resource/leak
	return err
}

func InDeferredClosure(p string) {
	_, done, err := Passed(p) // clean
	if err != nil {
		return
	}
	defer func() { done() }()
}

func ByMethod(p string) (*os.File, func() error, error) {
	f, err := os.Open(p) // clean
	if err != nil {
		return nil, nil, err
	}
	return f, f.Close, nil
}

func Early(p string, skip bool) error {
	_, done, err := ByMethod(p) // bug: resource/leak
	if err != nil || skip {
		return err
	}
	return done()
}

func Tested(p string) {
	_, done, _ := open(p) // clean
	if done != nil {
		go done()
	}
}

func Itself(p string) {
	f, _, err := open(p) // clean
	if err == nil {
		f.Close()
	}
}
