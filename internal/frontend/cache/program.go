package cache

import (
	"crypto/sha256"
	"io"
	"os"
	"regexp"
	"sync"
)

// runningProgram identifies the executable of this process.
var runningProgram = sync.OnceValues(func() (Key, error) {
	// On Linux this is the file that was started, even if it has since been replaced.
	if key, err := identify("/proc/self/exe"); err == nil {
		return key, nil
	}
	name, err := os.Executable()
	if err != nil {
		return Key{}, err
	}
	return identify(name)
})

// identify hashes the start of an executable if that holds the go command's build
// id, whose last part is a hash of the whole. Otherwise it has to read it all.
func identify(executable string) (Key, error) {
	file, err := os.Open(executable)
	if err != nil {
		return Key{}, err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	head, err := io.ReadAll(io.TeeReader(io.LimitReader(file, 32<<10), hash))
	if err == nil && !regexp.MustCompile(`(Go\x00\x00|Go build ID: ")([\w-]{20}/){3}[\w-]{20}`).Match(head) {
		_, err = io.Copy(hash, file)
	}
	return Key(hash.Sum(nil)), err
}
