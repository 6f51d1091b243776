package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/stack"
)

func (a *app) renderCommand() *cobra.Command {
	var flags labFlags
	var dir string
	command := &cobra.Command{
		Use:     "render PRESET|FILE -o DIR",
		Short:   "Write a folder that plain `docker compose up` runs",
		Example: "  lab render kerberos -o ./kerberos-lab",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			settings, _, err := labfile.Load(args[0], flags.overrides)
			if err != nil {
				return err
			}
			host, err := stack.Open(command.Context())
			if err != nil {
				return err
			}
			lab, err := host.Render(command.Context(), dir, settings, flags.options)
			if err != nil {
				return err
			}
			fmt.Fprintf(a.stdout, "cd %s && docker compose up -d && docker compose run --rm sql-client\n\n", quote.Shell(lab.Dir))
			return a.table(addressesWithLink(lab))
		},
	}
	flags.addTo(command)
	command.Flags().StringVarP(&dir, "output", "o", "", "the folder to write")
	_ = command.MarkFlagRequired("output")
	return command
}
