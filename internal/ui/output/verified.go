package output

import (
	"bytes"
	"fmt"

	"github.com/sparseflow/sparseflow/verify"
)

// VerifiedText prints the broken facts, and a tally for each analysis.
func VerifiedText(out *bytes.Buffer, result *verify.Result) {
	for _, b := range result.Broken {
		fmt.Fprintln(out, Path(b.String()))
	}
	for _, t := range result.Tallies {
		fmt.Fprintf(out, "%s: %d of %s exercised, %d broken", t.Name, t.Exercised, Count(t.Facts, "fact"), t.Broken)
		if t.Unchecked > 0 {
			fmt.Fprintf(out, "; %d could take no probe", t.Unchecked)
		}
		out.WriteByte('\n')
	}
}

// VerifiedJSON prints a line of JSON for each broken fact and each tally.
func VerifiedJSON(out *bytes.Buffer, result *verify.Result) {
	type broken struct {
		Kind string `json:"kind"`
		location
		Analysis string `json:"analysis"`
		Message  string `json:"message"`
	}
	type tally struct {
		Kind      string `json:"kind"`
		Analysis  string `json:"analysis"`
		Facts     int    `json:"facts"`
		Exercised int    `json:"exercised"`
		Broken    int    `json:"broken"`
		Unchecked int    `json:"unchecked"`
	}
	encoder := JSONLines(out) // neither these records nor a buffer can make it fail
	for _, b := range result.Broken {
		_ = encoder.Encode(broken{"broken", locationOf(b.Position), b.Analysis, b.Message})
	}
	for _, t := range result.Tallies {
		_ = encoder.Encode(tally{"tally", t.Name, t.Facts, t.Exercised, t.Broken, t.Unchecked})
	}
}
