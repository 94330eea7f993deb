package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestATrialSaysHowItEnded(t *testing.T) {
	const finding = `echo '{"code":"SA1"}'; `
	for _, c := range []struct {
		script            string
		limits            job
		count             func([]byte) (tally, error)
		isOurs            bool
		failure, findings string
	}{
		{script: "true", count: countStaticcheck, findings: "0"},
		{script: `echo '{"code":"S2"}'; ` + finding + finding + "exit 1", count: countStaticcheck, findings: "3: SA1 2, S2 1"},
		{script: `echo '{"kind":"value"} {"kind":"finding","rule":"a/b"}'`, count: countOurs, findings: "2: a/b 1, value 1"},
		{script: `echo '{"p":{"nilaway":[{},{}]},"q":{"nilaway":[{"message":"INTERNAL PANIC"}]}}'`, count: countNilaway, findings: "3: nilaway 2, internal error 1"},
		{script: `echo '{"p":{"nilaway":{"error":"no"}}}'`, count: countNilaway, failure: "left packages out"},
		{script: `echo '{"code":"compile"}'; exit 1`, count: countStaticcheck, failure: "left packages out"},
		{script: "echo text", count: countOurs, failure: "unreadable output"},
		{script: "exit 1", count: countStaticcheck, failure: "exit status 1"},
		{script: finding + "exit 2", count: countStaticcheck, failure: "exit status 2"},
		{script: `echo '{"rule":"a/b"}'; exit 2`, count: countOurs, isOurs: true, failure: "incomplete", findings: "1: a/b 1"},
		{script: "exit 2", count: countOurs, isOurs: true, failure: "exit status 2"},
		{script: "exec sleep 60", limits: job{Timeout: time.Millisecond}, count: countOurs, failure: "stopped after 1ms"},
		{script: "exec sleep 60", limits: job{MaxMemory: 1}, count: countOurs, failure: "stopped above 0 MiB"},
	} {
		j := c.limits
		j.Args, j.Stdout = []string{"sh", "-c", c.script}, filepath.Join(t.TempDir(), "output")
		got := trial{job: j, count: c.count, isOurs: c.isOurs}.judge(j.run())
		_, failure, _ := strings.Cut(got.summary, "**")
		failure, _, _ = strings.Cut(failure, "**")
		if failure != c.failure || got.findings != c.findings {
			t.Errorf("%s: got %+v, want failure %q and findings %q", c.script, got, c.failure, c.findings)
		}
	}
}

func TestTheEditIsOneLineOfTheMostImportedPackage(t *testing.T) {
	dir := t.TempDir()
	check(os.CopyFS(dir, fstest.MapFS{
		"go.mod": {Data: []byte("module m\n\ngo 1.26\n\nreplace sibling => ../sibling\n")},
		"a/a.go": {Data: []byte("package a\nimport _ \"m/c\"\nfunc A() {}\n")},
		"b/b.go": {Data: []byte("package b\nimport (_ \"m/a\"; _ \"m/c\")\n")},
		"c/c.go": {Data: []byte("package c\nfunc c() {}\nfunc C() int { return 1 }\n")},
	}))
	dropSiblings(dir)
	if text := string(must(os.ReadFile(filepath.Join(dir, "go.mod")))); strings.Contains(text, "sibling") {
		t.Errorf("go.mod is still\n%s", text)
	}
	if got, want := editCommonPackage(dir), "`C` of `m/c`, which 2 of its 3 packages import"; got != want {
		t.Errorf("edited %s, want %s", got, want)
	}
	if text := string(must(os.ReadFile(filepath.Join(dir, "c/c.go")))); !strings.HasSuffix(text, "{\n\tprintln(\"edited\"); return 1 }\n") {
		t.Errorf("c.go is\n%s", text)
	}
}
