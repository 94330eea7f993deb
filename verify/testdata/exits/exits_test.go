package exits

import (
	"flag"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

var end = flag.String("end", "", "how this process ends")

func TestSubprocesses(t *testing.T) {
	switch *end {
	case "exit":
		os.Exit(BeforeExit())
	case "panic":
		panic(BeforePanic())
	case "kill":
		BeforeKill()
		syscall.Kill(os.Getpid(), syscall.SIGKILL)
	}
	for _, how := range []string{"exit", "panic", "kill"} {
		cmd := exec.Command(os.Args[0], "-test.run=Subprocesses", "-end="+how)
		cmd.Env = []string{}
		if cmd.Run() == nil {
			t.Errorf("%s: it ended well", how)
		}
	}
}

func TestFails(t *testing.T) { t.Fail() }
