package model

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
)

const endingVariable = "SPARSEFLOW_TEST_ENDING"

// callToTheEnd calls a function with plain arguments.
func callToTheEnd(t *testing.T, name string) {
	fn := reflect.ValueOf(map[string]any{
		"os.Exit": os.Exit, "syscall.Exit": syscall.Exit, "runtime.Goexit": runtime.Goexit,
		"log.Fatal": log.Fatal, "log.Fatalf": log.Fatalf, "log.Fatalln": log.Fatalln,
		"log.Panic": log.Panic, "log.Panicf": log.Panicf, "log.Panicln": log.Panicln, "log.Print": log.Print,
	}[name])
	for prefix, receiver := range map[string]any{"log.Logger.": log.Default(), "testing.common.": t} {
		if method, ok := strings.CutPrefix(name, prefix); ok {
			fn = reflect.ValueOf(receiver).MethodByName(method)
		}
	}
	var args []reflect.Value
	for in := range fn.Type().Ins() {
		if in.Kind() != reflect.Slice {
			args = append(args, reflect.ValueOf(3).Convert(in))
		}
	}
	fmt.Println("<calling>")
	fn.Call(args)
}

// TestEndingChild is the process that observedEnding starts.
func TestEndingChild(t *testing.T) {
	name := os.Getenv(endingVariable)
	if name == "" {
		t.Skip("only run by another test")
	}
	defer func() { fmt.Printf("<deferred, panicking: %t>\n", recover() != nil) }()
	callToTheEnd(t, name)
	fmt.Println("<returned>")
}

func observedEnding(t *testing.T, name string) Ending {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestEndingChild$")
	cmd.Env = append(os.Environ(), endingVariable+"="+name)
	out, _ := cmd.CombinedOutput() // most of these fail
	assert.Contains(t, string(out), "<calling>", name)
	switch {
	case bytes.Contains(out, []byte("<returned>")):
		return Returns
	case bytes.Contains(out, []byte("panicking: true>")):
		return Panics
	case bytes.Contains(out, []byte("panicking: false>")):
		return Goexits
	}
	return Exits
}

func TestEndings(t *testing.T) {
	seen := map[Ending]bool{}
	for name := range standardEntries() {
		if c := Standard().Contract(declaration(t, name)); c.Ending != Returns || name == "log.Print" {
			assert.Equal(t, c.Ending, observedEnding(t, name), name)
			seen[c.Ending] = true
		}
	}
	assert.Len(t, seen, 4, "the observer tells each ending from the others")
}
