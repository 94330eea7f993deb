package main

import (
	"flag"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sparseflow/sparseflow/internal/testkit/script"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sparseflow": main})
}

func TestScripts(t *testing.T) { script.Run(t, checkout, checkout+"/testdata/script", *update) }
