package output

import (
	"bytes"
	"fmt"
	"go/token"
	"slices"

	"github.com/sparseflow/sparseflow/analyses/bounds"
	"github.com/sparseflow/sparseflow/internal/frontend/position"
)

type boundsRecord struct {
	Kind string `json:"kind"`
	location
	Safe bool `json:"safe"`
}

// Bounds returns a line for each place in the user's files that has a verdict,
// and how many such places there are and are safe. A place is safe if it is so in every build.
func Bounds(verdicts []bounds.Verdict, asJSON bool) (text []byte, places, safe int) {
	unproved := map[token.Position]bool{}
	var all []token.Position
	for _, v := range verdicts {
		if at := v.Instr.Position(); v.Instr.Func().Pkg.Source.HasFile(at.Filename) {
			all, unproved[at] = append(all, at), unproved[at] || !v.Safe
		}
	}
	slices.SortFunc(all, position.Compare)
	var out bytes.Buffer
	encoder := JSONLines(&out)
	for _, at := range slices.Compact(all) {
		outcome := "not proved"
		if !unproved[at] {
			outcome = "in range"
			safe++
		}
		if asJSON {
			_ = encoder.Encode(&boundsRecord{"bounds", locationOf(at), !unproved[at]}) // a buffer cannot fail
		} else {
			fmt.Fprintf(&out, "%s: %s\n", Path(at.String()), outcome)
		}
	}
	return out.Bytes(), len(unproved), safe
}
