package load

import (
	"fmt"
	"go/version"
	"strings"
)

// CheckRelease refuses a go command whose language, such as "go1.27", is newer
// than the toolchain that built this program. Our type checker is that
// toolchain's, so it would misread or reject the newer standard library.
func CheckRelease(language, builtWith string) error {
	release, _, _ := strings.Cut(strings.TrimPrefix(builtWith, "devel "), " ") // as in "go1.26.1 X:arenas"
	own := version.Lang(release)
	if own == "" || version.Compare(language, own) <= 0 {
		return nil
	}
	return fmt.Errorf("the go command is %s, but sparseflow was built with %s: install it again with %[1]s", language, own)
}
