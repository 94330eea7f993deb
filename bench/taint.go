package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const gosecVersion = "v2.30.0"

func installGosec() (string, error) {
	return install("github.com/securego/gosec/v2/cmd/gosec", gosecVersion)
}

func taintAgainstGosec(s *workspace) {
	dir := filepath.Join(strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output()))), "src", "cmd")
	ours := []string{s.tool("sparseflow"), "taint", "./go/..."}
	peer := []string{must(installGosec()), "-include=G701,G702,G703,G704,G705,G710", "./go/..."}

	header("`taint ./go/...` in `src/cmd`", "Ours", "gosec "+gosecVersion, "Faster", "Smaller")
	warm := race(process(dir, ours[0], ours[1:]...), process(dir, peer[0], peer[1:]...))
	row(append([]string{"Warm build cache"}, versus(warm[0], warm[1])...)...)
	cold := race(s.withEmptyCache(dir, ours), s.withEmptyCache(dir, peer))
	row(append([]string{"Empty build cache"}, versus(cold[0], cold[1])...)...)
}

// withEmptyCache runs a command with a new build cache each time.
func (s *workspace) withEmptyCache(dir string, command []string) contender {
	return func() cost {
		cache := must(os.MkdirTemp(s.dir, "gocache"))
		defer func() { check(os.RemoveAll(cache)) }()
		return process(dir, "env", append([]string{"GOCACHE=" + cache}, command...)...)()
	}
}
