package cache

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func at(dir string) *Cache { return Open([]string{"SPARSEFLOW_CACHE=" + dir}) }

var key, value = NewKey("test"), []byte("a value")

func holds(t *testing.T, c *Cache) bool {
	t.Helper()
	data, found := c.Get(key)
	if found {
		assert.Equal(t, value, data)
	}
	return found
}

// filled returns a cache with one entry, and the files of its index and its data.
func filled(t *testing.T) (dir string, files []string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "a cache")
	at(dir).Put(key, value)
	require.True(t, holds(t, at(dir)))
	files, err := filepath.Glob(filepath.Join(dir, "*", "*-[ad]"))
	require.NoError(t, err)
	require.Len(t, files, 2)
	return dir, files
}

func TestPlace(t *testing.T) {
	dir, _ := filled(t)
	t.Setenv("SPARSEFLOW_CACHE", dir)
	assert.True(t, holds(t, Open(nil)))
	assert.False(t, holds(t, at(t.TempDir())))
	assert.Nil(t, at(""), "a test must not use the user's cache")
	assert.Nil(t, at("off"))
	at("off").Put(key, value)
	assert.False(t, holds(t, at("off")))
}

func TestKeys(t *testing.T) {
	assert.NotEqual(t, NewKey("a", "bc"), NewKey("ab", "c"))
	dir, _ := filled(t)
	other := at(dir)
	require.True(t, other.usable())
	other.program[0]++
	assert.False(t, holds(t, other), "another program's entry")
}

func TestIdentify(t *testing.T) {
	of := func(head, tail string) Key {
		name := filepath.Join(t.TempDir(), "program")
		require.NoError(t, os.WriteFile(name, []byte(head+strings.Repeat("\x00", 1<<16)+tail), 0o600))
		id, err := identify(name)
		require.NoError(t, err)
		return id
	}
	id := "Go\x00\x00" + strings.Repeat(strings.Repeat("a", 20)+"/", 3) + strings.Repeat("b", 19)
	assert.NotEqual(t, of(id+"1", ""), of(id+"2", ""))
	assert.Equal(t, of(id+"1", "x"), of(id+"1", "y"), "the build id stands for the rest")
	assert.NotEqual(t, of("Go\x00\x00redacted", "x"), of("Go\x00\x00redacted", "y"))
}

func TestDamaged(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":   func([]byte) []byte { return nil },
		"cut short": func(b []byte) []byte { return b[:len(b)/2] },
		"longer":    func(b []byte) []byte { return append(b, 'x') },
		"flipped":   func(b []byte) []byte { b[len(b)/2] ^= 1; return b },
	} {
		for i := range 2 {
			dir, files := filled(t)
			text, err := os.ReadFile(files[i])
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(files[i], damage(text), 0o600))
			assert.False(t, holds(t, at(dir)), name)
			at(dir).Put(key, value)
			assert.True(t, holds(t, at(dir)), name)
		}
	}
}

func TestNotADirectory(t *testing.T) {
	_, files := filled(t)
	at(files[0]).Put(key, value)
	assert.False(t, holds(t, at(files[0])))
}

func TestReadOnly(t *testing.T) {
	if runtime.GOOS == "windows" || os.Getuid() == 0 {
		t.Skip("permissions do not stop this user from writing")
	}
	dir, _ := filled(t)
	dirs, err := filepath.Glob(filepath.Join(dir, "??"))
	require.NoError(t, err)
	for _, name := range append(dirs, dir) {
		require.NoError(t, os.Chmod(name, 0o500))
		t.Cleanup(func() { assert.NoError(t, os.Chmod(name, 0o700)) })
	}
	c := at(dir)
	c.Put(NewKey("new"), []byte("new"))
	_, found := c.Get(NewKey("new"))
	assert.False(t, found)
	assert.True(t, holds(t, c))
}

func TestTrim(t *testing.T) {
	dir, files := filled(t)
	long := time.Now().AddDate(0, 0, -7)
	for _, name := range files {
		require.NoError(t, os.Chtimes(name, long, long))
	}
	require.NoError(t, os.Remove(filepath.Join(dir, "trim.txt"))) // or it waits for a day
	at(dir).Put(NewKey("new"), []byte("new"))
	assert.NoFileExists(t, files[0])
	assert.NoFileExists(t, files[1])
}

func TestRunsAtOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			c := at(dir)
			for i := range 20 {
				key, want := NewKey(fmt.Sprint(i)), bytes.Repeat([]byte{byte(i)}, 1<<17)
				if got, found := c.Get(key); found {
					assert.True(t, bytes.Equal(want, got))
				}
				c.Put(key, want)
			}
		})
	}
	runs.Wait()
	_, found := at(dir).Get(NewKey("19"))
	assert.True(t, found)
}
