//go:build unix

package verify

import (
	"os/exec"
	"syscall"
)

const supported = true

// interruptAsGroup makes cancellation reach the processes that cmd starts, as Ctrl-C would.
func interruptAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
}
