package flowtest

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/examples/demandedbits"
	"github.com/sparseflow/sparseflow/ir"
)

func TestBackwardThroughBorrowers(t *testing.T) {
	src, err := os.ReadFile("testdata/borrowers.go")
	require.NoError(t, err)
	covered, found := newBackwardChecker(demandedbits.Analysis{}).check(string(src))
	require.Nil(t, found)
	assert.Positive(t, covered.Values)
}

// careless needs too little of an operand of one operation.
type careless struct {
	demandedbits.Analysis
	op   ir.Op
	need func(result demandedbits.Bits) demandedbits.Bits
}

func (a careless) Transfer(in ir.Instr, operand int, result demandedbits.Bits) demandedbits.Bits {
	if in.Op() == a.op {
		return a.need(result)
	}
	return a.Analysis.Transfer(in, operand, result)
}

type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

func TestBackwardFaultsAreFound(t *testing.T) {
	type bits = demandedbits.Bits
	for rule, a := range map[string]careless{
		"a need is unsound":        {op: ir.OpAdd, need: func(result bits) bits { return result &^ 1 }},
		"Transfer is not monotone": {op: ir.OpAdd, need: func(result bits) bits { return ^result }},
	} {
		const src = "package main\nfunc main() { x := len(\"ab\"); y := x + 1; println(y&6, x+y) }"
		_, found := newBackwardChecker(a).check(src)
		require.NotNil(t, found, rule)
		assert.Equal(t, rule, found.rule)
	}
}

func TestCheckBackwardFails(t *testing.T) {
	if testing.Short() {
		t.Skip("shrinks a program")
	}
	heard := &complaints{TB: t}
	CheckBackward(heard, careless{op: ir.OpAdd, need: func(demandedbits.Bits) demandedbits.Bits { return 0 }})
	assert.Contains(t, heard.text, "a need is unsound")
}
