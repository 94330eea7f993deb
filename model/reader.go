package model

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// This file reads YAML values strictly, and says where they are wrong.

// maxFileSize is a hundred times the size of the built-in models.
const maxFileSize = 2 << 20

type reader struct {
	set    *Set
	origin Origin
	errs   []error
}

// keys says how to read the value of each key that a mapping may have.
type keys map[string]func(*yaml.Node)

func (r *reader) failAt(line int, format string, args ...any) {
	r.errs = append(r.errs, fmt.Errorf("%s:%d: %s", r.origin.File, line, fmt.Sprintf(format, args...)))
}

func (r *reader) fail(n *yaml.Node, format string, args ...any) { r.failAt(n.Line, format, args...) }

var (
	syntaxError = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	indentTab   = regexp.MustCompile(`(?m)^[ -]*\t[ \t]*[^\s#]`)
	leadingStar = regexp.MustCompile(`(?m)^[^#"'\n]*[-:\[,] *\*`)
)

// parse returns the file's only document, or nil if it is empty or wrong.
func (r *reader) parse(data []byte) *yaml.Node {
	if len(data) > maxFileSize {
		r.failAt(1, "the file is larger than the limit of %d MiB", maxFileSize>>20)
		return nil
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case errors.Is(err, io.EOF):
			return root
		case err != nil:
			r.explain(err, data)
			return nil
		case isNull(doc.Content[0]):
		case root != nil:
			r.fail(&doc, `a second document starts here; remove the "---"`)
			return nil
		default:
			root = doc.Content[0]
		}
	}
}

// explain names the two causes of syntax errors that the parser does not.
func (r *reader) explain(err error, data []byte) {
	lineAt := func(offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if at := indentTab.FindIndex(data); at != nil {
		r.failAt(lineAt(at[0]), "this line is indented with a tab; YAML needs spaces")
		return
	}
	if at := leadingStar.FindIndex(data); at != nil && (strings.Contains(err.Error(), "anchor") || strings.Contains(err.Error(), "alphabetic")) {
		r.failAt(lineAt(at[0]), `a name that starts with "*" needs quotes`)
		return
	}
	line, message := 1, err.Error()
	if match := syntaxError.FindStringSubmatch(message); match != nil {
		line, _ = strconv.Atoi(match[1])
		message = message[len(match[0]):]
	}
	r.failAt(max(line, 1), "%s", message)
}

func isNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" }

func target(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// mapping reads n, and reports whether nothing in it was wrong.
func (r *reader) mapping(n *yaml.Node, known keys) bool {
	if n.Kind != yaml.MappingNode {
		r.fail(n, `expected "key: value" pairs, with keys among %s`, listed(known))
		return false
	}
	before, seen := len(r.errs), map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0]
		switch read := known[key.Value]; {
		case seen[key.Value]:
			r.fail(key, "the key %q appears twice", key.Value)
		case read != nil:
			read(target(pair[1]))
		case known[strings.ToLower(key.Value)] != nil:
			r.fail(key, "unknown key %q: keys are in lower case, write %q", key.Value, strings.ToLower(key.Value))
		default:
			r.fail(key, "unknown key %q: the keys here are %s", key.Value, listed(known))
		}
		seen[key.Value] = true
	}
	return len(r.errs) == before
}

func listed(known keys) string { return strings.Join(slices.Sorted(maps.Keys(known)), ", ") }

// each reads a list, or one item as a list of one.
func each(read func(*yaml.Node)) func(*yaml.Node) {
	return func(n *yaml.Node) {
		switch {
		case n.Kind == yaml.SequenceNode:
			for _, item := range n.Content {
				read(target(item))
			}
		case !isNull(n):
			read(n)
		}
	}
}

func (r *reader) scalar(read func(*yaml.Node)) func(*yaml.Node) {
	return func(n *yaml.Node) {
		if n.Kind != yaml.ScalarNode || isNull(n) {
			r.fail(n, "expected a single value")
			return
		}
		read(n)
	}
}

func (r *reader) text(to *string) func(*yaml.Node) {
	return r.scalar(func(n *yaml.Node) { *to = n.Value })
}

func (r *reader) texts(to *[]string) func(*yaml.Node) {
	return each(r.scalar(func(n *yaml.Node) { *to = append(*to, n.Value) }))
}

// choice reads one of some words as its index.
func (r *reader) choice(what string, words []string, use func(int)) func(*yaml.Node) {
	return r.scalar(func(n *yaml.Node) {
		if i := slices.Index(words, n.Value); i >= 0 {
			use(i)
		} else {
			r.fail(n, "unknown %s %q: the choices are %s", what, n.Value, strings.Join(words, ", "))
		}
	})
}

func (r *reader) flag(to *bool) func(*yaml.Node) {
	return r.choice("value", []string{"false", "true"}, func(i int) { *to = i == 1 })
}

func (r *reader) level(to *Level) func(*yaml.Node) {
	return r.choice("level", levelNames[Low:], func(i int) { *to = Low + Level(i) })
}

func (r *reader) positive(to *int) func(*yaml.Node) {
	return r.scalar(func(n *yaml.Node) {
		number, err := strconv.Atoi(n.Value)
		if err != nil || number <= 0 {
			r.fail(n, "expected a positive number, not %q", n.Value)
		}
		*to = number
	})
}

func (r *reader) kind(use func(int)) func(*yaml.Node) {
	names := make([]string, len(r.set.Kinds))
	for i, kind := range r.set.Kinds {
		names[i] = kind.Name
	}
	return r.choice("kind", names, use)
}

func (r *reader) kinds(to *Kinds) func(*yaml.Node) {
	return func(n *yaml.Node) {
		if isNull(n) || n.Kind == yaml.SequenceNode && len(n.Content) == 0 {
			r.fail(n, "expected at least one kind")
		}
		*to = 0
		each(r.kind(func(i int) { *to |= 1 << i }))(n)
	}
}

func (r *reader) patterns(to *Patterns) func(*yaml.Node) {
	return each(r.scalar(func(n *yaml.Node) {
		globs, err := parsePattern(n.Value)
		if err != nil {
			r.fail(n, "bad name %q: %v", n.Value, err)
		}
		origin := r.origin
		origin.Line = n.Line
		*to = append(*to, newPattern(origin, n.Value, globs))
	}))
}

func (r *reader) placeOf(n *yaml.Node) Place {
	place, ok := parsePlace(n.Value)
	if !ok {
		r.fail(n, "bad place %q: write receiver, arguments, results, result, result1, or a parameter's number or name, and then any .Field", n.Value)
	}
	return place
}

func (r *reader) place(to **Place) func(*yaml.Node) {
	return r.scalar(func(n *yaml.Node) { *to = new(r.placeOf(n)) })
}

func (r *reader) places(to *[]Place) func(*yaml.Node) {
	return each(r.scalar(func(n *yaml.Node) { *to = append(*to, r.placeOf(n)) }))
}

func (r *reader) conditions(to *[]Match) func(*yaml.Node) {
	return func(n *yaml.Node) {
		if n.Kind != yaml.MappingNode {
			r.fail(n, `expected "argument: regular expression" pairs`)
			return
		}
		for pair := range slices.Chunk(n.Content, 2) {
			r.scalar(func(value *yaml.Node) {
				matches, err := regexp.Compile(value.Value)
				if err != nil {
					r.fail(value, "%v", err)
				}
				*to = append(*to, Match{r.placeOf(pair[0]), matches})
			})(target(pair[1]))
		}
	}
}

func (r *reader) expression(to *string) func(*yaml.Node) {
	return r.scalar(func(n *yaml.Node) {
		if _, err := regexp.Compile(n.Value); err != nil {
			r.fail(n, "%v", err)
		}
		*to = n.Value
	})
}

// lookup returns the value of a key of a mapping, or nil.
func lookup(n *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(n.Content, 2) {
		if n.Kind == yaml.MappingNode && pair[0].Value == key && !isNull(pair[1]) {
			return target(pair[1])
		}
	}
	return nil
}
