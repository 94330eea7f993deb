package output

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/errlist"
)

const homepage = "https://github.com/sparseflow/sparseflow"

// SARIF writes a report as SARIF 2.1.0. A failure marks the run as incomplete.
func SARIF(w io.Writer, report *check.Result, version string, failure error) error {
	run := sarif.NewRunWithInformationURI("sparseflow", homepage)
	run.Tool.Driver.Version, run.ColumnKind = &version, new("utf16CodeUnits")
	for _, rule := range report.Rules {
		run.Tool.Driver.AddRule(sarifRule(rule))
	}
	for _, f := range report.Findings {
		index := slices.IndexFunc(report.Rules, func(r check.Rule) bool { return r.Name == f.Rule })
		run.Results = append(run.Results, sarifResult(f).WithRuleIndex(index))
	}

	invocation := sarif.NewInvocation().WithExecutionSuccessful(failure == nil)
	for _, note := range report.Notes {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel("note").
			WithMessage(sarifMessage(note.Message)).AddLocation(sarifLocation(check.Place{Position: note.Position})))
	}
	for _, cause := range errlist.Split(failure) {
		notification := sarif.NewNotification().WithLevel("error").WithMessage(sarifMessage(cause.Error()))
		if gap, ok := errors.AsType[*check.GapError](cause); ok {
			notification.WithMessage(sarifMessage(gap.Message)).AddLocation(sarifLocation(check.Place{Position: gap.Position}))
		}
		invocation.AddToolExecutionNotification(notification)
	}
	if err := sarif.NewReport().AddRun(run.AddInvocation(invocation)).PrettyWrite(w); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}

func sarifLevel(rule string) string {
	if rule == check.Condition || rule == check.Ignore {
		return "warning"
	}
	return "error"
}

func sarifRule(rule check.Rule) *sarif.ReportingDescriptor {
	summary, tag := sarif.NewMultiformatMessageString().WithText(braces.Replace(rule.Summary)+"."), "correctness"
	if strings.HasPrefix(rule.Name, check.TaintGroup) {
		tag = "security"
	}
	return sarif.NewReportingDescriptor().WithID(rule.Name).
		WithShortDescription(summary).WithFullDescription(summary).WithHelp(summary).
		WithHelpURI(homepage + "/blob/main/docs/check.md").
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(sarifLevel(rule.Name))).
		WithProperties(sarif.NewPropertyBag().AddTag(tag))
}

func sarifResult(f check.Finding) *sarif.Result {
	result := sarif.NewResult().WithRuleID(f.Rule).WithLevel(sarifLevel(f.Rule)).
		WithMessage(sarifMessage(f.Message)).AddLocation(sarifLocation(f.Place)).
		WithPartialFingerprints(map[string]string{"sparseflow/v1": f.Fingerprint})
	if len(f.Trace) == 0 {
		return result
	}
	steps, thread := f.Trace, sarif.NewThreadFlow()
	if !slices.ContainsFunc(steps, func(p check.Place) bool { return p.Position == f.Position }) {
		steps = append(slices.Clip(steps), f.Place)
	}
	for _, step := range steps {
		thread.AddLocation(sarif.NewThreadFlowLocation().WithLocation(sarifLocation(step).WithMessage(sarifMessage(step.Message))))
	}
	return result.AddCodeFlow(sarif.NewCodeFlow().AddThreadFlow(thread))
}

// In a SARIF message, single braces mark a placeholder.
var braces = strings.NewReplacer("{", "{{", "}", "}}")

func sarifMessage(text string) *sarif.Message { return sarif.NewTextMessage(braces.Replace(text)) }

func sarifLocation(p check.Place) *sarif.Location {
	if !p.Position.IsValid() {
		return sarif.NewLocation()
	}
	region := sarif.NewRegion().WithStartLine(p.Position.Line)
	if before, _ := splitLine(p); p.Source != "" {
		region.WithStartColumn(len(utf16.Encode([]rune(before))) + 1)
	}
	location := sarif.NewLocationWithPhysicalLocation(sarif.NewPhysicalLocation().WithArtifactLocation(sarifFile(p.Position.Filename)).WithRegion(region))
	if p.Func != "" {
		location.AddLogicalLocation(sarif.NewLogicalLocation().WithFullyQualifiedName(p.Func).WithKind("function"))
	}
	return location
}

func sarifFile(name string) *sarif.ArtifactLocation {
	name = Path(name)
	uri := url.URL{Path: filepath.ToSlash(name)}
	if filepath.IsAbs(name) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
		return sarif.NewSimpleArtifactLocation(uri.String())
	}
	return sarif.NewSimpleArtifactLocation(uri.String()).WithURIBaseID("%SRCROOT%")
}
