package model

import (
	"errors"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Pattern matches qualified names, such as "database/sql.DB.Query". A "*"
// stands for any text, and "{a,b}" for either of a and b.
type Pattern struct {
	Origin Origin
	Text   string
	globs  [][]string // each alternative, split at its stars
	// packages has how the alternatives start, up to the end of an import path at
	// most. There are few, and they rule out most names at once.
	packages []string
}

func newPattern(origin Origin, text string, globs [][]string) *Pattern {
	p := &Pattern{Origin: origin, Text: text, globs: globs}
	for _, glob := range globs {
		start, base := glob[0], strings.LastIndexByte(glob[0], '/')+1
		if dot := strings.IndexByte(start[base:], '.'); dot >= 0 {
			start = start[:base+dot+1]
		}
		if !slices.Contains(p.packages, start) {
			p.packages = append(p.packages, start)
		}
	}
	return p
}

// Patterns matches what any of them does.
type Patterns []*Pattern

const maxAlternatives = 1024

// goSpelling matches a method as Go tools print it, "(*pkg.T).M".
var goSpelling = regexp.MustCompile(`^\(\*?([^()]+)\)\.`)

func parsePattern(text string) ([][]string, error) {
	if text == "" || strings.ContainsAny(text, " \t\n") {
		return nil, errors.New("a name cannot be empty or contain spaces; write several as a list")
	}
	var globs [][]string
	for pending := []string{goSpelling.ReplaceAllString(text, "$1.")}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		before, rest, opened := strings.Cut(next, "{")
		choices, after, closed := strings.Cut(rest, "}")
		switch {
		case opened != closed, strings.Contains(before, "}"), strings.Contains(choices, "{"):
			return nil, errors.New("its braces must come in pairs, and cannot nest")
		case len(globs) == maxAlternatives:
			return nil, errors.New("it has more than " + strconv.Itoa(maxAlternatives) + " alternatives")
		case !opened:
			globs = append(globs, strings.Split(next, "*"))
			continue
		}
		for choice := range strings.SplitSeq(choices, ",") {
			pending = append(pending, before+choice+after)
		}
	}
	return globs, nil
}

// Match reports whether the pattern matches all of name.
func (p *Pattern) Match(name string) bool {
	return slices.ContainsFunc(p.packages, func(start string) bool { return strings.HasPrefix(name, start) }) &&
		slices.ContainsFunc(p.globs, func(parts []string) bool { return matchGlob(parts, name) })
}

// Match reports whether any of the patterns matches any of the names.
func (ps Patterns) Match(names ...string) bool {
	return slices.ContainsFunc(ps, func(p *Pattern) bool { return slices.ContainsFunc(names, p.Match) })
}

func matchGlob(parts []string, name string) bool {
	last := len(parts) - 1
	if last == 0 {
		return name == parts[0]
	}
	rest, found := strings.CutPrefix(name, parts[0])
	for i := 1; found && i < last; i++ {
		_, rest, found = strings.Cut(rest, parts[i])
	}
	return found && strings.HasSuffix(rest, parts[last])
}

// Role says which part of a call a [Place] starts from.
type Role uint8

// The roles.
const (
	OfArgument Role = iota
	OfReceiver
	OfResult
)

// Every is the [Place.Index] of all the arguments, or all the results.
const Every = -1

// Place is a part of a call.
type Place struct {
	Role Role
	// Index does not count the receiver. It counts variadic arguments one by one.
	Index  int
	Name   string   // of a parameter, in place of Index
	Fields []string // selected in turn
}

var numbered = regexp.MustCompile(`^(result)?(\d{1,3})$`)

func parsePlace(text string) (Place, bool) {
	parts := strings.Split(text, ".")
	place := Place{Fields: parts[1:]}
	switch head, number := parts[0], numbered.FindStringSubmatch(parts[0]); {
	case head == "receiver":
		place.Role = OfReceiver
	case head == "arguments":
		place.Index = Every
	case head == "result":
		place.Role = OfResult
	case head == "results":
		place.Role, place.Index = OfResult, Every
	case number != nil:
		if place.Index, _ = strconv.Atoi(number[2]); number[1] != "" {
			place.Role = OfResult
		}
	case token.IsIdentifier(head):
		place.Name = head
	default:
		return place, false
	}
	return place, !slices.ContainsFunc(place.Fields, func(field string) bool { return !token.IsIdentifier(field) })
}
