package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	releasedCommit     = "f0b9b01"
	staticcheckVersion = "v0.8.2"
	nilawayVersion     = "v0.0.0-20261202182446-ebc0be1f5d12"
)

// An analyser is a command that takes packages. None is given the tests.
type analyser struct {
	title string
	build func(*workspace) (path string, err error)
	flags func(module) []string
	count func(output []byte) (tally, error)

	isOurs bool
}

var analysers = map[string]analyser{
	"const":          ours("", buildCheckout, "const"),
	"check":          ours("", buildCheckout, "check"),
	"released-const": ours(" at "+releasedCommit, buildReleased, "const"),
	"released-check": ours(" at "+releasedCommit, buildReleased, "check"),
	"staticcheck": {
		title: "staticcheck " + staticcheckVersion,
		build: func(*workspace) (string, error) {
			return install("honnef.co/go/tools/cmd/staticcheck", staticcheckVersion)
		},
		flags: func(module) []string { return []string{"-f=json", "-tests=false"} },
		count: countStaticcheck,
	},
	"nilaway": {
		title: "NilAway " + nilawayVersion,
		build: func(*workspace) (string, error) { return install("go.uber.org/nilaway/cmd/nilaway", nilawayVersion) },
		flags: func(m module) []string {
			return []string{"-json", "-pretty-print=false", "-test=false", "-include-pkgs=" + m.path}
		},
		count: countNilaway,
	},
}

func buildCheckout(s *workspace) (string, error) { return s.tool("sparseflow"), nil }
func buildReleased(s *workspace) (string, error) { return s.installCommit(releasedCommit) }

func ours(when string, build func(*workspace) (string, error), command string) analyser {
	return analyser{"`" + command + "`" + when, build, func(module) []string { return []string{command, "--format=json"} }, countOurs, true}
}

// tally counts findings by rule.
type tally map[string]int

// String gives the total, and then the rules from the most frequent down.
func (t tally) String() string {
	total, parts := 0, []string(nil)
	for _, rule := range slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], cmp.Compare(a, b)) }) {
		total, parts = total+t[rule], append(parts, fmt.Sprint(rule, " ", t[rule]))
	}
	return strings.TrimSuffix(fmt.Sprint(total, ": ", strings.Join(parts, ", ")), ": ")
}

// countRecords counts a stream of JSON objects by the rule of each.
func countRecords[R any](output []byte, rule func(R) string) (tally, error) {
	found := tally{}
	for records := json.NewDecoder(bytes.NewReader(output)); records.More(); {
		var record R
		if records.Decode(&record) != nil {
			return nil, errUnreadable
		}
		found[rule(record)]++
	}
	return found, nil
}

var (
	errUnreadable = errors.New("unreadable output")
	errIncomplete = errors.New("left packages out")
)

// countOurs counts a fact, which has no rule, by its kind.
func countOurs(output []byte) (tally, error) {
	return countRecords(output, func(r struct{ Kind, Rule string }) string { return cmp.Or(r.Rule, r.Kind) })
}

func countStaticcheck(output []byte) (tally, error) {
	found, err := countRecords(output, func(r struct{ Code string }) string { return r.Code })
	if found["compile"] > 0 {
		return nil, errIncomplete
	}
	return found, err
}

// countNilaway reads the JSON of go/analysis: for each package and analyzer, a
// list of diagnostics or an object that holds an error.
func countNilaway(output []byte) (tally, error) {
	var packages map[string]map[string]json.RawMessage
	if json.Unmarshal(output, &packages) != nil {
		return nil, errUnreadable
	}
	found := tally{}
	for _, analyzers := range packages {
		for name, result := range analyzers {
			var diagnostics []struct{ Message string }
			if json.Unmarshal(result, &diagnostics) != nil {
				return nil, errIncomplete
			}
			for _, d := range diagnostics {
				if strings.HasPrefix(d.Message, "INTERNAL") { // how it reports its own errors and panics
					found["internal error"]++
				} else {
					found[name]++
				}
			}
		}
	}
	return found, nil
}
