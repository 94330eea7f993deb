package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

// thisToolchain keeps a go.mod from choosing another Go than ours, which go run
// has put first in PATH. An analyser understands only the Go that built it.
var thisToolchain = []string{"GOTOOLCHAIN=local", "GOWORK=off"}

// output runs a command in dir, and returns what it printed.
func output(dir string, env []string, program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(append(cmd.Environ(), thisToolchain...), env...)
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, &stderr)
	}
	return out, err
}

// cachedTool returns the path of a command in the user's cache directory. Unless
// it is there, build must put it in the directory that it is given.
func cachedTool(name, version string, build func(dir string) error) (string, error) {
	dir := filepath.Join(must(os.UserCacheDir()), "sparseflow-bench", runtime.Version(), name+"-"+version)
	tool := filepath.Join(dir, name)
	if _, err := os.Stat(tool); err == nil {
		return tool, nil
	}
	return tool, build(dir)
}

// install builds a peer's command.
func install(pkg, version string) (string, error) {
	return cachedTool(path.Base(pkg), version, func(dir string) error {
		_, err := output("", []string{"GOBIN=" + dir}, "go", "install", pkg+"@"+version)
		return err
	})
}

// installCommit builds our command as it was at a commit of the checkout.
func (s *workspace) installCommit(commit string) (string, error) {
	return cachedTool("sparseflow", commit, func(dir string) error {
		archive, err := output("..", nil, "git", "archive", "--format=zip", commit)
		if err != nil {
			return err
		}
		source := must(os.MkdirTemp(s.dir, commit))
		check(os.CopyFS(source, must(zip.NewReader(bytes.NewReader(archive), int64(len(archive))))))
		_, err = output(source, []string{"GOBIN=" + dir}, "go", "install", "./cmd/sparseflow")
		return err
	})
}
