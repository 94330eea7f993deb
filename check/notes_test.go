package check

import (
	"go/token"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sparseflow/sparseflow/analyses/taint"
)

func TestEqualNotesAreGivenOnce(t *testing.T) {
	gap := func(line int, message string) taint.Gap {
		return taint.Gap{Position: token.Position{Line: line}, Message: message}
	}
	assert.Equal(t, []Note{{token.Position{Line: 1}, "a (the first of 2 places)", true}, {token.Position{Line: 2}, "b", true}},
		notesOf([]taint.Gap{gap(1, "a"), gap(2, "b"), gap(3, "a")}))
}
