package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/sparseflow/sparseflow"
	"github.com/sparseflow/sparseflow/analyses/taint"
	"github.com/sparseflow/sparseflow/internal/ui/kit"
	"github.com/sparseflow/sparseflow/internal/ui/output"
	"github.com/sparseflow/sparseflow/model"
)

// engineFlags say how far a value analysis looks, and with which models.
type engineFlags struct {
	options sparseflow.Options
	config  string
	models  taint.Models // once the command runs
}

// addFlagsFor adds those that a tool heeds.
func (flags *engineFlags) addFlagsFor(cmd *cobra.Command, k *kit.Kit) {
	if k.Solves {
		choiceFlag(cmd, &flags.options.Scope, "scope", "how far values are followed", sparseflow.ProgramScope, sparseflow.FuncScope)
		cmd.Flags().IntVar(&flags.options.CallDepth, "context", 0, "tell calls of a function apart by the last `N` calls that lead to them")
	}
	addConfigFlag(cmd, &flags.config)
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		flags.models, err = readModels(flags.config)
		flags.options.Models = contractsOf(flags.models)
		return err
	}
}

// contractsOf returns nil, for the standard contracts, if the user added nothing.
// That spares a run the reading of the models of taint.
func contractsOf(models taint.Models) *model.Set {
	if models == (taint.Models{}) {
		return nil
	}
	return models.Set()
}

func addConfigFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "config", "", "read models from `FILE`, not from the nearest .sparseflow.yaml")
	_ = cmd.MarkFlagFilename("config", "yaml", "yml")
}

// readModels reads the file, or else the nearest one, if there is any.
func readModels(file string) (taint.Models, error) {
	return taint.ReadModels(cmp.Or(file, output.Path(taint.FindModels("."))))
}
