//go:build !unix

package verify

import "os/exec"

const supported = false

func interruptAsGroup(*exec.Cmd) {}
