package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	cli1 "github.com/urfave/cli"
	cli2 "github.com/urfave/cli/v2"
	cli3 "github.com/urfave/cli/v3"
)

func main() {
	os.Open(*pflag.StringP("in", "i", "", "")) // taint: path

	var out string
	root := &cobra.Command{Run: func(cmd *cobra.Command, args []string) {
		os.Open(args[0]) // taint: path
		os.Open(out)     // taint: path
		in, _ := cmd.Flags().GetString("in")
		os.Open(in)      // taint: path
		os.Open(cmd.Use) // clean
	}}
	root.Flags().StringVarP(&out, "out", "o", "", "")
	root.AddCommand(remove())
	root.Execute()
}

func remove() *cobra.Command {
	var options struct{ name, lock string }
	cmd := &cobra.Command{RunE: func(*cobra.Command, []string) error {
		os.Remove(options.lock)        // clean
		return os.Remove(options.name) // taint: path
	}}
	cmd.Flags().StringVar(&options.name, "name", "", "")
	return cmd
}

func first(c *cli1.Context) {
	os.Open(c.GlobalString("in")) // taint: path
}

func second(c *cli2.Context) error {
	os.Open(c.App.Name)                // clean
	return os.Remove(c.Args().First()) // taint: path
}

func third(_ context.Context, c *cli3.Command) error {
	return os.Remove(c.String("in")) // taint: path
}
