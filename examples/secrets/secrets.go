// Package secrets is a label analysis: it finds passwords and tokens that reach a log.
package secrets

import (
	"regexp"

	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/ir"
	"github.com/sparseflow/sparseflow/label"
	"github.com/sparseflow/sparseflow/tool"
)

// Tool reports each secret that is logged.
var Tool = tool.Label("secrets", "Find passwords and tokens that reach a log", Analysis{}, tool.Rule[label.Flow[bool]]{
	Name: "logged", Summary: "A secret reaches a log", Severity: check.High, CWE: 532,
	Find: func(flow label.Flow[bool]) string { return "$" + flow.Seed.Text + " is logged" },
})

// Analysis says of each value whether it may hold a secret.
type Analysis struct{}

func (Analysis) Bottom() bool         { return false }
func (Analysis) Top() bool            { return true }
func (Analysis) Join(a, b bool) bool  { return a || b }
func (Analysis) Equal(a, b bool) bool { return a == b }

var isSecret = regexp.MustCompile(`PASSWORD|TOKEN|SECRET`)

// Describe names where secrets come from, what hides them, and where they leak.
func (Analysis) Describe(s *label.Site) {
	args, _ := s.Args()
	switch {
	case s.Calls("os.Getenv", "os.LookupEnv"):
		if name, _ := args[0].Constant(); isSecret.MatchString(name.Text) {
			s.Result(0).Fill(s.Apply(label.Rule{Name: "secret", Text: name.Text}, "$"+name.Text+" is read"))
		}
	case s.Calls("crypto/sha256.Sum256"), s.Instr().Op() == ir.OpLen:
		s.Replace()
	case s.Calls("log.Print", "log.Printf", "log.Println", "log.Fatal", "log.Fatalf"):
		s.Sink(label.Rule{}, "is logged by "+s.Name(), s.Contents(args...))
	}
}

// Transfer computes the one rule that Describe has named.
func (Analysis) Transfer(label.Rule, []bool) bool { return true }
