package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// A job is a process to measure. A limit of zero is none.
type job struct {
	Dir       string
	Env       []string // beside our own
	Args      []string // the program first
	Stdout    string   // the file for its output, which is otherwise discarded
	Timeout   time.Duration
	MaxMemory int64
}

// ending is how a job went.
type ending struct {
	Wall, CPU time.Duration
	Memory    int64
	// Failure says why it did not finish. Status 1, which means findings, is no failure.
	Failure string
	Status  int
	Stderr  string
}

func (e ending) cost() cost { return cost{e.Wall, e.CPU, e.Memory} }

// process runs a program in dir and discards its output. It must not fail.
func process(dir, program string, args ...string) contender {
	return func() cost {
		e := job{Dir: dir, Args: append([]string{program}, args...)}.measure()
		if e.Failure != "" {
			log.Fatalf("%s %s: %s\n%s", program, strings.Join(args, " "), e.Failure, e.Stderr)
		}
		return e.cost()
	}
}

// measure runs the job. Linux starts a child's peak memory at its parent's, so a
// small process stands between.
func (j job) measure() (e ending) {
	cmd := exec.Command(must(os.Executable()), "child", "measure", string(must(json.Marshal(j))))
	cmd.Stderr = os.Stderr
	check(json.Unmarshal(must(cmd.Output()), &e))
	return e
}

func init() {
	children["measure"] = func(args []string) {
		var j job
		check(json.Unmarshal([]byte(args[0]), &j))
		check(json.NewEncoder(os.Stdout).Encode(j.run()))
	}
}

func (j job) run() ending {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, j.Args[0], j.Args[1:]...)
	cmd.Dir, cmd.Stderr = j.Dir, &stderr
	cmd.Env = append(cmd.Environ(), j.Env...)
	cmd.WaitDelay = time.Second // what it started may outlive it, and hold its output open
	if j.Stdout != "" {
		out := must(os.Create(j.Stdout))
		defer func() { check(out.Close()) }()
		cmd.Stdout = out
	}

	start := time.Now()
	if err := cmd.Start(); err != nil {
		return ending{Failure: err.Error()}
	}
	if j.Timeout > 0 {
		defer time.AfterFunc(j.Timeout, func() { stop(fmt.Errorf("stopped after %s", j.Timeout)) }).Stop()
	}
	if j.MaxMemory > 0 {
		go func() {
			if outgrows(ctx, cmd.Process.Pid, j.MaxMemory) {
				stop(errors.New("stopped above " + mebibytes(j.MaxMemory)))
			}
		}()
	}
	err := cmd.Wait()
	state := cmd.ProcessState
	e := ending{
		Wall: time.Since(start), CPU: state.UserTime() + state.SystemTime(), Memory: state.SysUsage().(*syscall.Rusage).Maxrss << 10,
		Status: state.ExitCode(), Stderr: stderr.String(),
	}
	switch {
	case ctx.Err() != nil:
		e.Failure = context.Cause(ctx).Error()
	case err != nil && e.Status != 1:
		e.Failure = err.Error()
	}
	return e
}

// outgrows watches the resident memory of a process until ctx ends. A limit on
// address space would not do, since Go reserves far more than it uses.
func outgrows(ctx context.Context, pid int, limit int64) bool {
	for ticks := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return false
		case <-ticks:
		}
		var reserved, resident int64
		pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid)) // it may have just ended
		if _, err := fmt.Sscan(string(pages), &reserved, &resident); err == nil && resident*int64(os.Getpagesize()) > limit {
			return true
		}
	}
}
