// Package reported has lost values of the kinds that Go programmers report, each beside its fix.
package reported

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
)

type Item struct {
	Name  string
	Count int
	Tags  []string
}

func Overwritten(a, b string) error {
	err := os.Remove(a) // bug: value/unused
	err = os.Remove(b)
	return err
}

func NeverTested(a string) (int, error) {
	data, err := os.ReadFile(a)
	if err != nil {
		return 0, err
	}
	more, err := os.ReadFile(string(data)) // bug: value/unused
	return len(more), nil
}

func WrappedAndDropped(a string) error {
	if err := os.Remove(a); err != nil {
		err = fmt.Errorf("remove: %w", err) // bug: value/unused
	}
	return nil
}

func DeferredIntoLocal(a string) error {
	err := os.Mkdir(a, 0o700)
	defer func() {
		err = errors.Join(err, os.Remove(a)) // bug: value/unused
	}()
	return err
}

func DeferredIntoResult(a string) (err error) {
	defer func() { err = errors.Join(err, os.Remove(a)) }()
	return os.Mkdir(a, 0o700)
}

func RecoveredIntoLocal(work func()) error {
	var err error
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p) // bug: value/unused
		}
	}()
	work()
	return err
}

func RangeCopy(items []Item) {
	for _, item := range items {
		item.Count++ // bug: value/unused
	}
}

func RangeByIndex(items []Item) {
	for i := range items {
		items[i].Count++
	}
}

func MapCopy(items map[string]Item, key string) {
	item := items[key]
	item.Name = key // bug: value/unused
}

func MapCopyStored(items map[string]Item, key string) {
	item := items[key]
	item.Name = key
	items[key] = item
}

func (i Item) Rename(name string) {
	i.Name = name // bug: value/unused
}

func (i Item) Tag(tag string) {
	i.Tags = append(i.Tags, tag) // bug: value/unused
}

func (i Item) WithName(name string) Item {
	i.Name = name
	return i
}

func AppendToParameter(tags []string, tag string) {
	tags = append(tags, tag) // bug: value/unused
}

func PointerParameter(i *Item) {
	if i == nil {
		i = &Item{Name: os.Getenv("NAME")} // bug: value/unused
	}
}

func TrimmedTooLate(name string) string {
	upper := strings.ToUpper(name)
	name = strings.TrimSpace(name) // bug: value/unused
	return upper
}

func ContextNotPassed(ctx context.Context, run func(context.Context)) {
	parent := ctx
	ctx = context.WithValue(ctx, Item{}.Name, 1) // bug: value/unused
	run(parent)
}

func CopyAppendedFirst(name string) (items []Item) {
	item := Item{Name: name}
	items = append(items, item)
	item.Count = len(name) // bug: value/unused
	return items
}

func InGoroutine(a string) error {
	var err error
	done := make(chan bool)
	go func() {
		err = os.Remove(a)
		close(done)
	}()
	<-done
	return err
}

func NextTrip(names []string) {
	previous := ""
	for _, name := range names {
		log.Print(previous)
		previous = strings.ToLower(name)
	}
}

func ArrayCopy(rows [][3]int) {
	for _, row := range rows {
		row[0] = len(rows) // bug: value/unused
	}
}

func Shadowed(a string) (name string) {
	if a != "" {
		name := strings.TrimSpace(a)
		log.Print(name)
		name = strings.ToLower(name) // bug: value/unused
	}
	return name
}
