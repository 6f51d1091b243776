package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/stack"
)

type renderOptions struct {
	flags labFlags
	dir   string
}

func newRenderCommand(env *environment) *cobra.Command {
	var options renderOptions
	command := &cobra.Command{
		Use:     "render PRESET|FILE -o DIR",
		Short:   "Write a folder that plain `docker compose up` runs",
		Example: examples("lab render kerberos -o ./kerberos-lab"),
		Args:    cobra.ExactArgs(1),
		RunE:    func(command *cobra.Command, args []string) error { return options.run(command, env, args) },
	}
	options.flags.addTo(command)
	command.Flags().StringVarP(&options.dir, "output", "o", "", "the folder to write")
	_ = command.MarkFlagRequired("output")
	return command
}

func (o *renderOptions) run(command *cobra.Command, env *environment, args []string) error {
	settings, _, err := labfile.Load(args[0], o.flags.overrides)
	if err != nil {
		return err
	}
	host, err := stack.Open(command.Context())
	if err != nil {
		return err
	}
	lab, err := host.Render(command.Context(), o.dir, settings, o.flags.options)
	if err != nil {
		return err
	}
	const start = "docker compose up -d && docker compose run --rm sql-client"
	fmt.Fprintf(env.stdout, "cd %s && %s\n\n", quote.Shell(lab.Dir), start)
	return writeTable(env.stdout, addressesWithLink(lab))
}
