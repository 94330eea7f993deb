package exits

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

var end = flag.String("end", "", "how this process ends")

func TestSubprocesses(t *testing.T) {
	switch *end {
	case "exit":
		os.Exit(BeforeExit())
	case "panic":
		panic(BeforePanic())
	case "never":
		fmt.Println("pid", os.Getpid())
		time.Sleep(time.Minute)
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
