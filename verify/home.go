package verify

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
)

// module is a module as go list describes it.
type module struct {
	Path, Dir, GoVersion string
	Main                 bool
}

// placeProbe chooses where the overlay puts package probe. Any package can import
// one that is added to std. But a toolchain in the module cache takes no overlay,
// so a module is the better home.
func (b *build) placeProbe(ctx context.Context, std string) error {
	const name = "sparseflowprobe"
	home, found := b.mainModule(ctx)
	if !found {
		b.probeDir, b.probePath = filepath.Join(std, name), name
		return nil
	}
	if home.Dir == "" { // files outside any module, which can import only std
		b.moduleDir = b.scratch
		home.Path, home.Dir = "sparseflowscratch", b.scratch
		text := "module " + home.Path + "\n\ngo " + home.GoVersion + "\n"
		if err := os.WriteFile(filepath.Join(home.Dir, "go.mod"), []byte(text), 0o600); err != nil {
			return err
		}
	}
	b.probeDir, b.probePath = filepath.Join(home.Dir, name), home.Path+"/"+name
	return nil
}

// mainModule returns a module whose packages all the targets can import. There is
// none for Go's own source, or in GOPATH mode.
func (b *build) mainModule(ctx context.Context) (m module, found bool) {
	if slices.ContainsFunc(b.targets, func(pkg listed) bool { return pkg.Goroot }) {
		return m, false
	}
	if i := slices.IndexFunc(b.targets, func(pkg listed) bool { return pkg.Module.Main }); i >= 0 {
		return b.targets[i].Module, true
	}
	cmd := b.goCommand(ctx, "list", "-m", "-json")
	cmd.Stdout, cmd.Stderr = nil, nil
	out, err := cmd.Output()
	if err != nil || json.NewDecoder(bytes.NewReader(out)).Decode(&m) != nil {
		return m, false
	}
	return m, m.Path != "std" && m.Path != "cmd"
}
