package cli

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/internal/ui/output"
	"github.com/sparseflow/sparseflow/irtext"
)

// exploreFlags are the flags that explain and report share.
type exploreFlags struct {
	targets
	engineFlags
	name   string
	byName map[string]*kit.Kit
}

// addFlags makes the first of the tools the default.
func (flags *exploreFlags) addFlags(cmd *cobra.Command, kits []*kit.Kit) {
	flags.targets.addFlags(cmd)
	flags.addDepsFlag(cmd)
	flags.byName, flags.name = byName(kits), kits[0].Name
	if len(kits) > 1 {
		var names []string
		for _, k := range kits {
			names = append(names, k.Name)
		}
		choiceFlag(cmd, &flags.name, "analysis", "the analysis", names...)
	}
	flags.addFlagsFor(cmd, kits[0])
}

func explainCommand(analyses []*kit.Kit) *cobra.Command {
	var flags exploreFlags
	var format string
	cmd := &cobra.Command{
		Use:   "explain [flags] FILE:LINE[:COL] [TARGET...]",
		Short: analyses[0].Explains,
		Long: analyses[0].Explains + `.

Without a column it explains all that is on the line.

The default target is the file's package. Facts depend on the targets, so to
explain a line that another command printed, give the same targets and flags.`,
		Example: `  sparseflow explain main.go:20:19
  sparseflow explain --analysis=interval server/limits.go:42 ./...`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("explain needs a position, such as main.go:20:19")
			}
			return flags.explain(cmd, format, args[0], args[1:])
		},
	}
	flags.addFlags(cmd, analyses)
	choiceFlag(cmd, &format, "format", "the output format", "text", "json")
	return cmd
}

func (flags *exploreFlags) explain(cmd *cobra.Command, format, place string, patterns []string) error {
	at, err := parsePosition(place)
	if err != nil {
		return err
	}
	prog, failure := flags.loadAround(cmd, at.Filename, patterns)
	if _, err := prog.FileNamed(at.Filename); err != nil {
		if failure != nil && strings.Contains(failure.Error(), filepath.Base(at.Filename)) {
			return failure // it is part of the build, and broken
		}
		return errors.Join(failure, err)
	}
	analysis := flags.byName[flags.name]
	steps, err := analysis.Explain(cmd.Context(), prog, flags.options, at)
	var texts [][]byte
	for _, step := range steps {
		text := output.ExplanationJSON(step)
		if format == "text" {
			text = append([]byte("\n"), output.ExplanationText(step, prog.Overlay(), analysis.Verb, inColour())...)
		}
		if !slices.ContainsFunc(texts, func(other []byte) bool { return bytes.Equal(text, other) }) { // builds mostly agree
			texts = append(texts, text)
		}
	}
	_, writeErr := cmd.OutOrStdout().Write(bytes.TrimPrefix(slices.Concat(texts...), []byte("\n")))
	return errors.Join(failure, err, writeErr)
}

var positionSyntax = regexp.MustCompile(`^(.+?):([1-9]\d{0,8})(?::([1-9]\d{0,8}))?:?$`)

func parsePosition(text string) (at token.Position, err error) {
	parts := positionSyntax.FindStringSubmatch(text)
	if parts == nil || filepath.Ext(parts[1]) != ".go" && filepath.Ext(parts[1]) != irtext.Extension {
		return at, fmt.Errorf("%q is not a position: write FILE.go:LINE or FILE.go:LINE:COL, counting from 1", text)
	}
	at.Filename = parts[1]
	at.Line, _ = strconv.Atoi(parts[2])
	at.Column, _ = strconv.Atoi(parts[3]) // 0 if it is absent
	return at, nil
}

// loadAround loads the targets or, with none, the package of a file. A file
// that no package takes in, as outside a module, is loaded alone.
func (flags *exploreFlags) loadAround(cmd *cobra.Command, file string, patterns []string) (*sparseflow.Program, error) {
	t := flags.targets
	t.Tests = t.Tests || strings.HasSuffix(file, "_test.go")
	if len(patterns) > 0 {
		return load(cmd, t, patterns)
	}
	if filepath.Ext(file) == irtext.Extension {
		return load(cmd, t, []string{file})
	}
	// Relative paths in GOFLAGS start from the working directory, so that comes first.
	if dir, err := filepath.Abs(filepath.Dir(file)); err == nil {
		prog, err := load(cmd, t, []string{dir})
		if _, missing := prog.FileNamed(file); missing == nil {
			return prog, err
		}
	}
	t.Dir = filepath.Dir(file)
	prog, err := load(cmd, t, []string{"."})
	if _, missing := prog.FileNamed(file); missing == nil {
		return prog, err
	}
	if alone, aloneErr := load(cmd, t, []string{filepath.Base(file)}); aloneErr == nil || err == nil || isOutsideModule(err) {
		return alone, aloneErr
	}
	return prog, err
}

func inColour() output.Colour {
	return output.Colour(os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(os.Stdout.Fd())))
}
