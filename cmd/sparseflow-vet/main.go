// Command sparseflow-vet runs the rules of sparseflow under go vet:
//
//	go vet -vettool=$(which sparseflow-vet) ./...
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/version"
	"log"
	"os"
	"runtime"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/sparseflow/sparseflow/analyzers"
	"github.com/sparseflow/sparseflow/internal/frontend/load"
	"github.com/sparseflow/sparseflow/internal/frontend/provenance"
	"github.com/sparseflow/sparseflow/internal/ui/collector"
)

func main() {
	log.SetFlags(0)
	collector.Pace()
	switch last := &os.Args[len(os.Args)-1]; {
	case *last == "-V=full":
		// The go command asks this once, before any package, and passes on its own version.
		if err := load.CheckRelease(version.Lang(os.Getenv("GOVERSION")), runtime.Version()); err != nil {
			log.Fatal(err)
		}
		id, err := buildID()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("sparseflow-vet version devel buildID=%x\n", id)
		return
	case strings.HasSuffix(*last, ".cfg"):
		var err error
		if *last, err = prepare(*last); err != nil {
			log.Fatal(err)
		}
	}
	unitchecker.Main(analyzers.All()...)
}

// prepare returns the unit of work to do in place of that in the file. It asks
// for findings in any package of the user's own modules, replaced ones included.
//
// Go 1.26 caches a run for facts alone under the key of a full run. So after
// "go vet ./a", "go vet ./..." would find nothing in the packages that a imports.
// Under any version, such a run would also hide what it failed to analyse.
func prepare(file string) (string, error) {
	var unit unitchecker.Config
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &unit)
	}
	switch {
	case err != nil:
		return "", err
	case provenance.IsStandard(unit.Dir, unit.ImportPath):
		return file, nil
	case provenance.IsDownloaded(unit.Dir, unit.ImportPath, moduleVersion(&unit)):
		if unit.VetxOnly {
			return file, nil
		}
		return file, analyzers.Taint.Flags.Set("deps", "true") // the user named it
	}
	config := analyzers.Taint.Flags.Lookup("config")
	config.Value = remembered{config.Value, provenance.Root(unit.Dir)}
	if !unit.VetxOnly {
		return file, nil
	}
	unit.VetxOnly, file = false, file+".cfg"
	if data, err = json.Marshal(unit); err != nil {
		return "", err
	}
	return file, os.WriteFile(file, data, 0o600)
}

// moduleVersion reads the field that the go command has filled, which changed in Go 1.27.
func moduleVersion(unit *unitchecker.Config) string {
	if unit.Module != nil {
		return unit.Module.Version
	}
	return unit.ModuleVersion // Go 1.26 sets nothing else
}

// remembered is the flag that names a file of models, in a run on the module at root.
type remembered struct {
	flag.Value
	root string
}

func (r remembered) Set(file string) error {
	if file != "" {
		if err := remember(r.root, file); err != nil {
			return err
		}
	}
	return r.Value.Set(file)
}
