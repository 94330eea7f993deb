package output

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/sparseflow/sparseflow/check"
	"github.com/sparseflow/sparseflow/internal/errlist"
)

const homepage = "https://github.com/sparseflow/sparseflow"

// SARIF writes a report as SARIF 2.1.0. A failure marks the run as incomplete.
func SARIF(w io.Writer, report *check.Result, tool, version string, failure error) error {
	root := findSourceRoot(workingDir())
	run := sarif.NewRunWithInformationURI(tool, homepage)
	run.Tool.Driver.Version, run.ColumnKind = &version, new("utf16CodeUnits")
	for _, rule := range report.Rules {
		run.Tool.Driver.AddRule(sarifRule(rule))
	}
	for _, f := range report.Findings {
		index := slices.IndexFunc(report.Rules, func(r check.Rule) bool { return r.Name == f.Rule })
		run.Results = append(run.Results, sarifResult(f, root).WithRuleIndex(index))
	}

	invocation := sarif.NewInvocation().WithExecutionSuccessful(failure == nil)
	for _, note := range report.Notes {
		notification := sarif.NewNotification().WithLevel("note").WithMessage(sarifMessage(note.Message))
		if note.Position.IsValid() {
			notification.AddLocation(root.location(check.Place{Position: note.Position}))
		}
		invocation.AddToolExecutionNotification(notification)
	}
	for _, cause := range errlist.Split(failure) {
		notification := sarif.NewNotification().WithLevel("error").WithMessage(sarifMessage(cause.Error()))
		if gap, ok := errors.AsType[*check.GapError](cause); ok {
			notification.WithMessage(sarifMessage(gap.Message)).AddLocation(root.location(check.Place{Position: gap.Position}))
		}
		invocation.AddToolExecutionNotification(notification)
	}
	if err := sarif.NewReport().AddRun(run.AddInvocation(invocation)).PrettyWrite(w); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}

// grades gives each severity in the three scales that GitHub reads. The scores lie
// within its bands, which start at 4, 7 and 9.
var grades = map[check.Level]struct{ level, problem, score string }{
	check.Low:      {"note", "recommendation", "2.0"},
	check.Medium:   {"warning", "warning", "5.5"},
	check.High:     {"error", "error", "8.0"},
	check.Critical: {"error", "error", "9.5"},
}

func sarifRule(rule check.Rule) *sarif.ReportingDescriptor {
	grade, properties := grades[rule.Severity], sarif.NewPropertyBag().Add("precision", rule.Precision.String())
	if strings.HasPrefix(rule.Name, check.TaintGroup+"/") { // a score would make any rule one about security
		properties.AddTag("security").Add("security-severity", grade.score)
	} else {
		properties.AddTag("correctness").Add("problem.severity", grade.problem)
	}
	text := sarif.NewMultiformatMessageString
	opening, _, _ := strings.Cut(rule.Help(), "\n\n")
	opening = strings.Join(strings.Fields(opening), " ")
	if rule.CWE != 0 {
		properties.AddTag(fmt.Sprintf("external/cwe/cwe-%03d", rule.CWE))
	}
	descriptor := sarif.NewReportingDescriptor().WithID(rule.Name).
		WithShortDescription(text().WithText(braces.Replace(rule.Summary) + ".")).
		WithFullDescription(text().WithText(braces.Replace(opening))).
		WithHelp(text().WithText(PlainHelp(rule)).WithMarkdown(rule.Help())). // it takes no arguments, and its braces are code
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(grade.level)).
		WithProperties(properties)
	if check.IsBuiltIn(rule.Name) {
		descriptor.WithHelpURI(homepage + "/blob/main/docs/check.md#rules")
	}
	return descriptor
}

func sarifResult(f check.Finding, root sourceRoot) *sarif.Result {
	message := f.Message
	if f.WayIn.Func != "" { // GitHub lists results by their messages
		message += ", by way of " + f.WayIn.Func
	}
	// GitHub reads only the first key. Without it, the upload hashes the text at the
	// line, and makes one alert of all the findings of a rule there.
	prints := map[string]string{"primaryLocationLineHash": f.Fingerprint, "sparseflow/v1": f.Fingerprint}
	result := sarif.NewResult().WithRuleID(f.Rule).WithLevel(grades[f.Severity].level).
		WithMessage(sarifMessage(message)).AddLocation(root.location(f.Place)).WithPartialFingerprints(prints).
		WithProperties(sarif.NewPropertyBag().Add("severity", f.Severity.String()).Add("confidence", f.Confidence.String()))
	if len(f.Trace) == 0 {
		return result
	}
	steps, thread := f.Trace, sarif.NewThreadFlow()
	if !slices.ContainsFunc(steps, func(p check.Place) bool { return p.Position == f.Position }) {
		steps = append(slices.Clip(steps), f.Place)
	}
	for i, step := range steps {
		if step.Position.IsValid() { // GitHub requires a file
			location := root.location(step).WithID(i + 1).WithMessage(sarifMessage(StepMessage(step)))
			thread.AddLocation(sarif.NewThreadFlowLocation().WithLocation(location))
		}
	}
	return result.AddCodeFlow(sarif.NewCodeFlow().AddThreadFlow(thread))
}

// In a SARIF message, single braces mark a placeholder.
var braces = strings.NewReplacer("{", "{{", "}", "}}")

// Code such as fs[i](0) would be read as a link.
var link = regexp.MustCompile(`\[([^\[\]]*)\]\(`)

func sarifMessage(text string) *sarif.Message {
	return sarif.NewTextMessage(link.ReplaceAllString(braces.Replace(text), `\[$1\](`))
}

// A sourceRoot is the directory from which the paths of a log lead.
type sourceRoot string

// findSourceRoot returns the root of the Git repository around dir, or else dir.
func findSourceRoot(dir string) sourceRoot {
	for root := filepath.Clean(dir); ; root = filepath.Dir(root) {
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			return sourceRoot(root)
		}
		if root == filepath.Dir(root) {
			return sourceRoot(dir)
		}
	}
}

func (root sourceRoot) location(p check.Place) *sarif.Location {
	location := sarif.NewLocation().WithID(0) // the library writes -1, which GitHub does not allow
	if !p.Position.IsValid() {
		return location
	}
	region := sarif.NewRegion().WithStartLine(p.Position.Line).WithEndLine(p.Position.Line)
	if p.Source != "" {
		region.WithStartColumn(utf16Column(p.Source, p.Position.Column))
		if p.End.IsValid() {
			region.WithEndColumn(utf16Column(p.Source, p.End.Column))
		}
	}
	location.WithPhysicalLocation(sarif.NewPhysicalLocation().WithArtifactLocation(root.file(p.Position.Filename)).WithRegion(region))
	if p.Func != "" {
		location.AddLogicalLocation(sarif.NewLogicalLocation().WithFullyQualifiedName(p.Func).WithKind("function"))
	}
	return location
}

// utf16Column converts a column in bytes. A byte-order mark takes up none.
func utf16Column(line string, column int) int {
	before := strings.TrimPrefix(line[:min(max(column-1, 0), len(line))], "\uFEFF")
	return len(utf16.Encode([]rune(before))) + 1
}

func (root sourceRoot) file(name string) *sarif.ArtifactLocation {
	if !filepath.IsAbs(name) {
		name = filepath.Join(workingDir(), name)
	}
	if below, err := filepath.Rel(string(root), name); err == nil && filepath.IsLocal(below) {
		uri := url.URL{Path: filepath.ToSlash(below)}
		return sarif.NewSimpleArtifactLocation(uri.String()).WithURIBaseID("%SRCROOT%")
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}
	return sarif.NewSimpleArtifactLocation(uri.String())
}
