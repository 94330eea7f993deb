// Package errlist gathers the errors of work that goes on after a failure.
package errlist

import (
	"errors"
)

// Join is [errors.Join], but says each thing once: several builds of a package,
// or several stages, often run into the same fault.
func Join(errs ...error) error {
	var distinct []error
	said := map[string]bool{}
	var add func([]error)
	add = func(errs []error) {
		for _, err := range errs {
			if inner, ok := err.(*list); ok { //nolint:errorlint // a wrapped list has a message of its own
				add(inner.errs)
			} else if err != nil && !said[err.Error()] {
				said[err.Error()], distinct = true, append(distinct, err)
			}
		}
	}
	if add(errs); len(distinct) == 0 {
		return nil
	}
	return &list{distinct}
}

type list struct{ errs []error }

func (l *list) Error() string   { return errors.Join(l.errs...).Error() }
func (l *list) Unwrap() []error { return l.errs }

// Split returns the errors that were joined to make err, or else err alone.
func Split(err error) (parts []error) {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok || errors.Join(joined.Unwrap()...).Error() != err.Error() { // it has a message of its own
		return []error{err}
	}
	for _, inner := range joined.Unwrap() {
		parts = append(parts, Split(inner)...)
	}
	return parts
}
