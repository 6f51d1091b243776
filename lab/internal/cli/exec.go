package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/runtime"
)

func newExecCommand(env *environment) *cobra.Command {
	command := &cobra.Command{
		Use:     "exec SERVICE [--] [COMMAND [ARG...]]",
		Short:   "Run a command, or a shell, in a service",
		Long:    "Run a command in a service and exit with its status. Put -- before a command that has flags.",
		Example: examples("lab exec taskmanager1", "lab exec kdc -- kadmin.local -p lab listprincs"),
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			lab, err := env.findAnyLab(command)
			if err != nil {
				return err
			}
			if len(args) == 1 {
				// Exec reports a service that the lab does not have.
				service := cmp.Or(lab.Model.Services.Find(args[0]), &model.Service{})
				args = append(args, service.Shell())
			}
			interactive := isTerminal(env.stdin) && isTerminal(env.stdout)
			status, err := lab.Containers.Exec(command.Context(), args[0], runtime.Command{
				Args: args[1:], Stdin: env.stdin, Stdout: env.stdout, Stderr: env.stderr, Terminal: interactive,
			})
			if err == nil && status != 0 {
				return exitStatus(status)
			}
			return err
		},
	}
	addNameFlag(command)
	return command
}
