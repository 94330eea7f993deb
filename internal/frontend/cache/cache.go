// Package cache keeps results between runs, in the format of the go command's
// build cache. It reports no error: what cannot be read is computed again, and
// what cannot be written is dropped.
package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	disk "github.com/rogpeppe/go-internal/cache"
)

// A Key is a hash of all that a result depends on, except the running program,
// which the cache adds.
type Key = [sha256.Size]byte

// NewKey hashes a list of strings. The first should name the kind of result.
func NewKey(parts ...string) Key {
	var text []byte
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	return sha256.Sum256(text)
}

// A Cache is safe for any number of goroutines and processes. A nil one is
// always empty.
type Cache struct {
	dir      string
	opening  sync.Once
	disk     *disk.Cache // nil if it cannot be used
	program  Key
	trimming sync.Once
}

// Open returns the cache that SPARSEFLOW_CACHE names, in env or else in the
// process's environment, or nil if it is "off". The default is a directory in
// [os.UserCacheDir]. A test has no default: each build of it would only leave
// entries that no other can use. The disk is not touched before the first use.
func Open(env []string) *Cache {
	dir := ""
	for _, setting := range slices.Concat(os.Environ(), env) {
		if value, ok := strings.CutPrefix(setting, "SPARSEFLOW_CACHE="); ok {
			dir = value
		}
	}
	if parent, err := os.UserCacheDir(); dir == "" && err == nil && !testing.Testing() {
		dir = filepath.Join(parent, "sparseflow")
	}
	absolute, err := filepath.Abs(dir)
	if dir == "" || dir == "off" || err != nil {
		return nil
	}
	return &Cache{dir: absolute}
}

func (c *Cache) usable() bool {
	if c == nil {
		return false
	}
	c.opening.Do(func() {
		var err error
		if c.program, err = runningProgram(); err == nil && os.MkdirAll(c.dir, 0o700) == nil {
			c.disk, _ = disk.Open(c.dir) // nil if it fails
		}
	})
	return c.disk != nil
}

func (c *Cache) id(key Key) disk.ActionID { return NewKey(string(c.program[:]), string(key[:])) }

// Get returns what this same program has put under key, if it is there and whole.
func (c *Cache) Get(key Key) (data []byte, found bool) {
	if !c.usable() {
		return nil, false
	}
	data, _, err := c.disk.GetBytes(c.id(key))
	if err != nil {
		return nil, false
	}
	return data, true
}

// Put stores data under key, if it can. At most once a day, it first removes the
// entries that have not been used for five days.
func (c *Cache) Put(key Key, data []byte) {
	if c.usable() {
		c.trimming.Do(func() { _ = c.disk.Trim() })
		_ = c.disk.PutBytes(c.id(key), data)
	}
}
