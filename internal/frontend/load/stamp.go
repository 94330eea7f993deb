package load

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparseflow/sparseflow/internal/frontend/cache"
)

// A stamp tells apart the versions of a file.
type stamp struct {
	name     string
	size     int
	modified int64     // for a file that the go command has installed
	sum      cache.Key // for any other
}

// stamp reads the text only if it must. The files of the toolchain and of the
// module cache are most of a program, and are not meant to be edited, so their
// size and time are enough.
func (s *settings) stamp(name string) (st stamp, text []byte, err error) {
	installed := s.overlay.Actual(name) == name && (isInside(s.goroot, name) || isInside(s.modcache, name))
	if installed {
		if info, err := os.Stat(name); err == nil && info.Size() <= maxFileSize {
			return stamp{name: name, size: int(info.Size()), modified: info.ModTime().UnixNano()}, nil, nil
		}
	}
	text, err = readFile(s.overlay, name)
	return stamp{name: name, size: len(text), sum: sha256.Sum256(text)}, text, err
}

func isInside(dir, name string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return ok && dir != "" && strings.HasPrefix(rest, string(filepath.Separator))
}

// keyOf hashes all that the declarations of n, and their positions, depend on.
// Its imports have their keys already.
func (l *loader) keyOf(n *node) cache.Key {
	parts := []string{"package", l.settings.release, l.settings.arch, n.path(), n.Name, fmt.Sprint(l.settings.dialect(n), n.withoutCgo, n.lowered)}
	for _, file := range n.stamps {
		parts = append(parts, file.name, fmt.Sprint(file.size, file.modified), string(file.sum[:]))
	}
	for _, path := range slices.Sorted(maps.Keys(n.imports)) {
		parts = append(parts, path, string(n.imports[path].key[:]))
	}
	return cache.NewKey(parts...)
}
