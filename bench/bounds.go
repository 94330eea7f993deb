package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// boundsAgainstCompiler counts the places in std at which each leaves a bounds check.
func boundsAgainstCompiler(s *workspace) {
	type place struct {
		File      string
		Line, Col int
	}
	root := strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output())))
	inRoot := func(cmd *exec.Cmd) *exec.Cmd {
		cmd.Dir = filepath.Join(root, "src")
		return cmd
	}
	// Without inlining, a place in the source has its checks once.
	remarks := must(inRoot(exec.Command("go", "build", "-gcflags=all=-d=ssa/check_bce/debug=1 -l", "std")).CombinedOutput())
	kept := map[place]bool{}
	for _, m := range regexp.MustCompile(`(?m)^(\S+):(\d+):(\d+): Found Is`).FindAllStringSubmatch(string(remarks), -1) {
		kept[place{filepath.Clean(m[1]), must(strconv.Atoi(m[2])), must(strconv.Atoi(m[3]))}] = true
	}

	var places, unproved, itsProofs, shared int
	others := len(kept) // as in make and in conversions to arrays, which sparseflow does not list
	verdicts := must(inRoot(exec.Command(s.tool("sparseflow"), "bounds", "--format=json", "std")).Output())
	for decoder := json.NewDecoder(bytes.NewReader(verdicts)); decoder.More(); places++ {
		var verdict struct {
			place
			Safe bool
		}
		check(decoder.Decode(&verdict))
		if !verdict.Safe {
			unproved++
		}
		if kept[verdict.place] {
			others--
			continue
		}
		itsProofs++
		if verdict.Safe {
			shared++
		}
	}
	header("Bounds checks in `std`", "Places")
	row("Index and slice expressions", strconv.Itoa(places))
	row("The compiler leaves a check", strconv.Itoa(len(kept)))
	row("`bounds` leaves one, with the compiler's "+strconv.Itoa(others)+" at other operations", strconv.Itoa(unproved+others))
	row("Of those that the compiler does not check, `bounds` proves", fmt.Sprintf("%d of %d (%.1f%%)", shared, itsProofs, 100*float64(shared)/float64(itsProofs)))
}
