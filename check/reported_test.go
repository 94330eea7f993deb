package check_test

import (
	"testing"

	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/flowtest"
)

func TestBugsThatPeopleReport(t *testing.T) {
	prog, report := loadAndRun(t, "testdata", "./reported/...")
	flowtest.Findings(t, prog, check.ValueGroup, report.Findings)
}
