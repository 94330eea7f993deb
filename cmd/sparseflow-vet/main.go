// Command sparseflow-vet runs the rules of sparseflow under go vet:
//
//	go vet -vettool=$(which sparseflow-vet) ./...
package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/analyzers"
)

func main() {
	log.SetFlags(0)
	switch last := &os.Args[len(os.Args)-1]; {
	case *last == "-V=full":
		id, err := buildID()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("sparseflow-vet version devel buildID=%x\n", id)
		return
	case strings.HasSuffix(*last, ".cfg"):
		var err error
		if *last, err = alwaysReport(*last); err != nil {
			log.Fatal(err)
		}
	}
	unitchecker.Main(analyzers.All()...)
}

// alwaysReport returns a unit of work like that in the file, but which asks for
// findings in any package of the user's own modules.
//
// Go 1.26 caches a run for facts alone under the key of a full run. So after
// "go vet ./a", "go vet ./..." would find nothing in the packages that a imports.
func alwaysReport(file string) (string, error) {
	var unit unitchecker.Config
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &unit)
	}
	if err != nil || !unit.VetxOnly || unit.ModulePath == "" || unit.ModuleVersion != "" {
		return file, err
	}
	unit.VetxOnly, file = false, file+".cfg"
	if data, err = json.Marshal(unit); err != nil {
		return "", err
	}
	return file, os.WriteFile(file, data, 0o600)
}

// buildID is the key under which go vet caches results. It covers the files of
// models, or a change in one would go unnoticed.
func buildID() ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	files := []string{self}
	roots, _ := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output() // outside a module, there is only "."
	for root := range strings.SplitSeq(strings.TrimSpace(string(roots)), "\n") {
		if config := taint.FindModels(root); config != "" {
			if _, err := taint.ReadModels(config); err != nil { // say it once, not for each package
				return nil, err
			}
			files = append(files, config)
		}
	}
	hash := sha256.New()
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		hash.Write(data)
	}
	return hash.Sum(nil), nil
}
