package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// choice is a flag that takes one of a few words.
type choice[S ~string] struct {
	value *S
	words []string
}

// choiceFlag adds such a flag, with completion. The first word is the default.
func choiceFlag[S ~string](cmd *cobra.Command, value *S, name, usage string, words ...S) {
	c := choice[S]{value: value}
	for _, word := range words {
		c.words = append(c.words, string(word))
	}
	*value = words[0]
	cmd.Flags().Var(c, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice[S]) String() string { return string(*c.value) }
func (c choice[S]) Type() string   { return strings.Join(c.words, "|") }

func (c choice[S]) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("the choices are %s", strings.Join(c.words, ", "))
	}
	*c.value = S(word)
	return nil
}

// analysesFlag picks among the known analyses, if there are several. The default is all.
func analysesFlag[A any](cmd *cobra.Command, chosen *[]string, known map[string]A, usage string) {
	names := slices.Sorted(maps.Keys(known))
	*chosen = names
	if len(names) > 1 {
		cmd.Flags().StringSliceVar(chosen, "analysis", names, usage)
		_ = cmd.RegisterFlagCompletionFunc("analysis", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	}
}

// checkAnalyses refuses a name that is not among the known ones.
func checkAnalyses[A any](names []string, known map[string]A) error {
	for _, name := range names {
		if _, ok := known[name]; !ok {
			return fmt.Errorf("unknown analysis %q: the choices are %s", name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	}
	return nil
}

// withTwoDashes lets a flag be written as the go command's are: -tags for --tags.
func withTwoDashes(root *cobra.Command, args []string) []string {
	long := map[string]bool{"help": true, "version": true}
	for _, cmd := range append(root.Commands(), root) {
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) { long[f.Name] = true })
	}
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "-") && long[name[1:]] {
			args[i] = "-" + arg
		}
	}
	return args
}
