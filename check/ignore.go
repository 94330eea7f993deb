package check

import (
	"bytes"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

const directive = "sparseflow:ignore"

var errForm = errors.New("write it as //" + directive + " RULE reason")

type line struct {
	file   string
	number int
}

// A comment is one directive.
type comment struct {
	Position token.Position
	rules    []string // and groups
	used     bool
}

func (c *comment) finding(rule, message string, src *sources) Finding {
	return Finding{Rule: rule, Pos: src.pos(c.Position), Place: Place{Position: c.Position, Message: message}}
}

// ignores holds the directives of the checked files.
type ignores struct {
	known     []Rule
	flowRules []string // the rules and groups whose findings are flows
	all       []*comment
	about     map[line][]*comment
}

// cover reports whether a comment silences f, which is then in use.
// It may stand at the finding, or at its way in.
func (ig *ignores) cover(f Finding) bool {
	if f.Rule == Ignore {
		return false
	}
	atSink, atWayIn := ig.use(f.Position, f.Rule), ig.use(f.WayIn.Position, f.Rule)
	return atSink || atWayIn
}

// keepAlong counts as used the comments on the steps of a flow. Under go vet, the
// flow is reported where it leaves a package, and is silenced there.
func (ig *ignores) keepAlong(f Finding) {
	for _, step := range f.Trace {
		if covers(ig.flowRules, f.Rule) && filepath.Dir(step.Position.Filename) != filepath.Dir(f.Position.Filename) {
			ig.use(step.Position, f.Rule)
		}
	}
}

func (ig *ignores) use(at token.Position, rule string) (silenced bool) {
	for _, c := range ig.about[line{at.Filename, at.Line}] {
		if covers(c.rules, rule) {
			c.used, silenced = true, true
		}
	}
	return silenced
}

// unused returns the comments that silenced nothing, though all their rules ran.
func (ig *ignores) unused(ran []Rule) []*comment {
	return slices.DeleteFunc(slices.Clone(ig.all), func(c *comment) bool {
		shared := slices.ContainsFunc(c.rules, func(name string) bool { return isForeign(name, ig.known) })
		return c.used || shared || covers(c.rules, UnusedIgnore) || len(filter(ran, c.rules, nil)) < len(filter(ig.known, c.rules, nil))
	})
}

// readIgnores returns what the comments of the checked files silence, and a
// finding for each that is malformed. Such a one silences nothing.
func readIgnores(src *sources, known []Rule) (*ignores, []Finding) {
	ig := &ignores{known: known, about: map[line][]*comment{}}
	var malformed []Finding
	for name, checked := range src.checked {
		if !checked {
			continue
		}
		if text, err := src.overlay.ReadFile(name); err == nil && bytes.Contains(text, []byte(directive)) {
			malformed = append(malformed, ig.scan(name, text, src)...)
		}
	}
	return ig, malformed
}

// scan reads one file. A comment after code is about its own line, and any
// other about the next line that has code.
func (ig *ignores) scan(name string, text []byte, src *sources) (malformed []Finding) {
	file := token.NewFileSet().AddFile(name, -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, scanner.ScanComments)
	var waiting []*comment
	code := line{file: name} // where the last token stands
	for pos, tok, literal := s.Scan(); tok != token.EOF; pos, tok, literal = s.Scan() {
		at := file.PositionFor(pos, false)
		if tok != token.COMMENT {
			if code.number = at.Line; waiting != nil {
				ig.about[code], waiting = append(ig.about[code], waiting...), nil
			}
			continue
		}
		rules, err := parseIgnore(literal, ig.known)
		switch c := (&comment{Position: at, rules: rules}); {
		case err != nil:
			malformed = append(malformed, c.finding(Ignore, "this comment silences nothing: "+err.Error(), src))
		case rules == nil:
		case at.Line == code.number:
			ig.all, ig.about[code] = append(ig.all, c), append(ig.about[code], c)
		default:
			ig.all, waiting = append(ig.all, c), append(waiting, c)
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
	own := slices.DeleteFunc(slices.Clone(rules), func(name string) bool { return isForeign(name, known) })
	if err := checkNames(known, own); err != nil {
		return nil, fmt.Errorf("%w; write that of another tool as TOOL/RULE", err)
	}
	if len(words) == 2 {
		return nil, errors.New("give a reason after the rule")
	}
	return rules, nil
}
