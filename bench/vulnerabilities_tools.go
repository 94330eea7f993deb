package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A scanner looks for one kind of vulnerability in the packages of a row.
type scanner struct {
	command func(vulnerability) []string
	// read returns the findings, and whether all the code was analysed.
	read func(dir string, output []byte, e ending) (found []alarm, complete bool)
}

// An alarm is a finding. Its trace is nil if the tool gives none.
type alarm struct {
	sourceLine
	Trace []sourceLine
}

// taintScanner runs our command, with or without the sources that fit each row.
func taintScanner(program string, withSources bool) scanner {
	command := func(v vulnerability) []string {
		args := []string{program, "taint", "--format=json", "--rules=taint/" + v.kind}
		if v.tags != "" {
			args = append(args, "--tags="+v.tags)
		}
		if withSources && v.sources != "" {
			args = append(args, "--sources="+v.sources)
		}
		return append(args, v.packages...)
	}
	return scanner{command, readOurs}
}

func readOurs(_ string, output []byte, e ending) (found []alarm, complete bool) {
	for records := json.NewDecoder(bytes.NewReader(output)); records.More(); {
		a := alarm{Trace: []sourceLine{}}
		if records.Decode(&a) != nil {
			return found, false
		}
		found = append(found, a)
	}
	return found, e.Failure == ""
}

// gosecRules has, for each kind, gosec's taint rule and its rules that match syntax.
var gosecRules = map[string]string{
	"sql":      "G701,G201,G202",
	"command":  "G702,G204",
	"path":     "G703,G304,G305",
	"ssrf":     "G704,G107",
	"xss":      "G705,G203",
	"redirect": "G710",
}

// gosecScanner disregards #nosec comments, which we are not given either.
func gosecScanner(program string) scanner {
	command := func(v vulnerability) []string {
		return slices.Concat([]string{program, "-fmt=json", "-nosec", "-include=" + gosecRules[v.kind], "-tags=" + v.tags}, v.packages)
	}
	return scanner{command, readGosec}
}

func readGosec(dir string, output []byte, e ending) (found []alarm, complete bool) {
	var report struct {
		Errors map[string]json.RawMessage `json:"Golang errors"`
		Issues []struct{ File, Line string }
	}
	if json.Unmarshal(output, &report) != nil {
		return nil, false
	}
	for _, issue := range report.Issues {
		var a alarm
		a.File = strings.TrimPrefix(filepath.ToSlash(issue.File), filepath.ToSlash(dir)+"/")
		if _, err := fmt.Sscanf(issue.Line, "%d", &a.Line); err != nil { // it may be a range, such as 7-9
			return found, false
		}
		found = append(found, a)
	}
	return found, e.Failure == "" && len(report.Errors) == 0
}
