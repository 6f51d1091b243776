package cli

import (
	"github.com/spf13/cobra"

	"flinklab/lab/internal/runtime"
)

func newLogsCommand(env *environment) *cobra.Command {
	var options runtime.LogOptions
	command := &cobra.Command{
		Use:     "logs [SERVICE...]",
		Short:   "Show the services' logs, with secrets masked",
		Example: examples("lab logs taskmanager1 --follow", "lab logs | lab explain"),
		RunE: func(command *cobra.Command, services []string) error {
			lab, err := env.findAnyLab(command)
			if err != nil {
				return err
			}
			return lab.Containers.Logs(command.Context(), services, options, env.stdout)
		},
	}
	addNameFlag(command)
	command.Flags().BoolVarP(&options.Follow, "follow", "f", false, "keep showing new lines")
	command.Flags().IntVar(&options.Tail, "tail", 0, "only this many last lines of each service")
	return command
}
