package check

import (
	"bytes"
	"errors"
	"go/scanner"
	"go/token"
	"strings"
)

const directive = "sparseflow:ignore"

var errForm = errors.New("write it as //" + directive + " RULE reason")

type line struct {
	file   string
	number int
}

// ignores holds the rules and groups that are silenced on each line.
type ignores map[line][]string

func (ig ignores) cover(f Finding) bool {
	return f.Rule != Ignore && covers(ig[line{f.Position.Filename, f.Position.Line}], f.Rule)
}

// readIgnores returns what the comments of the checked files silence, and a
// finding for each that is malformed. Such a one silences nothing.
func readIgnores(src *sources, known []Rule) (ignores, []Finding) {
	ig := ignores{}
	var malformed []Finding
	for name, checked := range src.checked {
		if !checked {
			continue
		}
		if text, err := src.overlay.ReadFile(name); err == nil && bytes.Contains(text, []byte(directive)) {
			malformed = append(malformed, ig.scan(name, text, known)...)
		}
	}
	for i, f := range malformed {
		malformed[i].Pos = src.pos(f.Position)
	}
	return ig, malformed
}

// scan reads one file. A comment after code is about its own line, and any
// other about the next line that has code.
func (ig ignores) scan(name string, text []byte, known []Rule) (malformed []Finding) {
	file := token.NewFileSet().AddFile(name, -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, scanner.ScanComments)
	var waiting []string
	code := line{file: name} // where the last token stands
	for pos, tok, literal := s.Scan(); tok != token.EOF; pos, tok, literal = s.Scan() {
		at := file.PositionFor(pos, false)
		if tok != token.COMMENT {
			if code.number = at.Line; waiting != nil {
				ig[code], waiting = append(ig[code], waiting...), nil
			}
			continue
		}
		switch rules, err := parseIgnore(literal, known); {
		case err != nil:
			malformed = append(malformed, Finding{Rule: Ignore, Place: Place{Position: at, Message: "this comment silences nothing: " + err.Error()}})
		case at.Line == code.number:
			ig[code] = append(ig[code], rules...)
		default:
			waiting = append(waiting, rules...)
		}
	}
	return malformed
}

// parseIgnore returns the rules that a comment names, if it is a directive.
func parseIgnore(comment string, known []Rule) ([]string, error) {
	if !strings.HasPrefix(strings.TrimSpace(comment[2:]), directive) {
		return nil, nil
	}
	words := strings.Fields(comment)
	if words[0] != "//"+directive || len(words) == 1 {
		return nil, errForm
	}
	rules := strings.Split(words[1], ",")
	if err := checkNames(known, rules); err != nil {
		return nil, err
	}
	if len(words) == 2 {
		return nil, errors.New("give a reason after the rule")
	}
	return rules, nil
}
