package check_test

import (
	"context"
	"errors"
	"go/token"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/check"
)

func TestCustomRules(t *testing.T) {
	prog, _ := loadAndRun(t, writeText(t, `package p
var A = 1
var B = 2 //sparseflow:ignore ours/rule accepted
func F(u uint) bool { return u < 0 }
`), "a.go")
	line := func(n int) token.Position { return token.Position{Filename: prog.Files()[0], Line: n, Column: 1} }
	run := func(rule string, err error) (*check.Result, error) {
		find := func(context.Context, *sparseflow.Program) ([]check.Finding, error) {
			return []check.Finding{{Rule: rule, Place: check.Place{Position: line(2)}}}, err
		}
		return check.Run(t.Context(), prog, check.Options{Custom: check.Custom{Rules: []check.Rule{{Name: "ours/rule"}}, Find: find}})
	}

	result, err := run("ours/rule", &check.GapError{Position: line(3)})
	require.NoError(t, err, "the comment accepts the gap")
	require.Len(t, result.Findings, 2)
	assert.Equal(t, []string{"var A = 1", check.Condition}, []string{result.Findings[0].Source, result.Findings[1].Rule})

	_, err = run("ours/rule", &check.GapError{Position: line(2)})
	assert.True(t, errors.As(err, new(*check.GapError)))
	_, err = run("ours/slip", nil)
	assert.ErrorContains(t, err, "not among the custom ones")
	_, err = check.Run(t.Context(), prog, check.Options{Custom: check.Custom{Rules: result.Rules}})
	assert.ErrorContains(t, err, "both Rules and Find")
}
