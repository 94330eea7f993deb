// Package golden runs tests whose input is text IR, so that they do not depend
// on lowering.
//
// A case is a txtar file. Its comment is the program, and each section holds
// what the test makes of it under that section's name. "go test -golden" rewrites
// the sections.
package golden

import (
	"flag"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/irtext"
)

var update = flag.Bool("golden", false, "rewrite the expected output in testdata/*.txtar")

// Run calls output for each section of each case in testdata, with a fresh copy
// of the program as it is written.
func Run(t *testing.T, output func(t *testing.T, section string, pkg *ir.Package) string) {
	t.Helper()
	names, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			require.NoError(t, err)
			require.NotEmpty(t, archive.Files)
			for i, section := range archive.Files {
				pkgs, err := irtext.ParseAsWritten(token.NewFileSet(), name, archive.Comment)
				require.NoError(t, err)
				got := output(t, section.Name, pkgs[0])
				archive.Files[i].Data = []byte(got)
				if !*update {
					assert.Equal(t, strings.ReplaceAll(string(section.Data), "\r\n", "\n"), got, section.Name)
				}
			}
			if *update {
				require.NoError(t, os.WriteFile(name, txtar.Format(archive), 0o600))
			}
		})
	}
}
