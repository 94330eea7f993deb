package main

import (
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sparseflow/sparseflow/internal/testkit/seeded"
	"github.com/sparseflow/sparseflow/irtext"
)

const checkout = "../.."

var repoFS = os.DirFS(checkout)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(repoFS, name)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func glob(t *testing.T, patterns ...string) (names []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, err := fs.Glob(repoFS, pattern)
		require.NoError(t, err)
		require.NotEmpty(t, matches, pattern)
		names = append(names, matches...)
	}
	return names
}

func pages(t *testing.T) []string { return glob(t, "*.md", "docs/*.md") }

// fenced returns the bodies of the code blocks in one language.
func fenced(text, language string) (bodies []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(text, -1) {
		bodies = append(bodies, match[1])
	}
	return bodies
}

// TestDocs runs each command in a console block of the manual, and compares its output.
func TestDocs(t *testing.T) {
	seeded.Long(t)
	command := regexp.MustCompile(`^(?:sparseflow|go run \./cmd/sparseflow) (.*)`)
	timing := regexp.MustCompile(`[0-9.]+ms\b`)
	normal := func(text string) string {
		return timing.ReplaceAllString(filepath.ToSlash(strings.TrimSpace(text)), "...")
	}

	for _, page := range pages(t) {
		for _, block := range fenced(read(t, page), "console") {
			require.True(t, strings.HasPrefix(block, "$ "), "%s: a console block starts with a command:\n%s", page, block)
			for example := range strings.SplitSeq(block[len("$ "):], "\n$ ") {
				line, want, _ := strings.Cut(example, "\n")
				args := command.FindStringSubmatch(line)
				require.NotNil(t, args, "%s: cannot run %q", page, line)
				cmd := exec.CommandContext(t.Context(), "sparseflow", strings.Fields(args[1])...)
				cmd.Dir = checkout
				out, _ := cmd.CombinedOutput() // findings have status 1, and any error is in the output
				assert.Equal(t, normal(want), normal(string(out)), "%s: %s", page, line)
			}
		}
	}
}

// TestDocsCode requires each Go block of the manual to be an excerpt of a test,
// or of a program that a test loads. A line of "..." stands for omitted lines.
func TestDocsCode(t *testing.T) {
	layout := regexp.MustCompile(`(?m)^\s+|[ \t]+// .*$`)
	normal := func(code string) string { return layout.ReplaceAllString(code, "") }
	var compiled []string
	for _, name := range glob(t, "*_test.go", "*/*_test.go", "analyses/*/*_test.go", "examples/*/*.go", "examples/*/testdata/*.go",
		"testdata/samples/*/*.go", "testdata/samples/*/*/*.go", "testdata/script/*.txtar") {
		compiled = append(compiled, normal(read(t, name)))
	}

	for _, page := range pages(t) {
		if page == "docs/writing-an-analysis.md" {
			continue // TestTutorial builds its listings
		}
		for _, block := range fenced(read(t, page), "go") {
			quoted := regexp.QuoteMeta(strings.TrimSpace(normal(block)))
			excerpt := regexp.MustCompile(`(?ms)^` + strings.ReplaceAll(quoted, "\n\\.\\.\\.\n", "\n.*?^"))
			assert.True(t, slices.ContainsFunc(compiled, excerpt.MatchString), "%s: no test compiles\n%s", page, block)
		}
	}
}

// TestDocsIR requires each block of IR in the manual to be a program, and the README's a sample.
func TestDocsIR(t *testing.T) {
	var samples []string
	for _, name := range glob(t, "testdata/samples/teaching/*/*.ir") {
		samples = append(samples, read(t, name))
	}
	for _, page := range pages(t) {
		for _, block := range fenced(read(t, page), "ir") {
			_, err := irtext.Parse(token.NewFileSet(), page, []byte(block))
			require.NoError(t, err)
			if page == "README.md" {
				assert.True(t, slices.ContainsFunc(samples, func(s string) bool { return strings.HasSuffix(s, block) }), block)
			}
		}
	}
}

// TestDocsLinks follows each relative link of the manual to its file and heading.
func TestDocsLinks(t *testing.T) {
	code := regexp.MustCompile("(?ms)^```.*?^```|`[^`\n]*`")
	link := regexp.MustCompile(`\]\(([^):\s]+)\)`)
	heading := regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation := regexp.MustCompile(`[^\w -]`)
	anchors := func(page string) (names []string) {
		for _, match := range heading.FindAllStringSubmatch(read(t, page), -1) {
			names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
		}
		return names
	}

	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(read(t, page), ""), -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			_, err := fs.Stat(repoFS, target)
			if assert.NoError(t, err, page) && anchor != "" {
				assert.Contains(t, anchors(target), anchor, "%s: %s", page, match[1])
			}
		}
	}
}
