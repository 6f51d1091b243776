package cli

import "github.com/spf13/cobra"

func newRestartCommand(env *environment) *cobra.Command {
	command := &cobra.Command{
		Use:   "restart [SERVICE...]",
		Short: "Restart services, to apply your edits to their folders",
		Long: "Restart the named services, or all, and return when the lab is usable again.\n" +
			"Topics, checkpoints and savepoints stay. Restarting the jobmanager ends every job.",
		RunE: func(command *cobra.Command, services []string) error {
			lab, err := env.findAnyLab(command)
			if err != nil {
				return err
			}
			return lab.Restart(command.Context(), services...)
		},
	}
	addNameFlag(command)
	return command
}
