package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/runtime"
)

func (a *app) execCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "exec SERVICE [--] [COMMAND [ARG...]]",
		Short:   "Run a command, or a shell, in a service",
		Long:    "Run a command in a service and exit with its status. Put -- before a command that has flags.",
		Example: "  lab exec taskmanager1\n  lab exec kdc -- kadmin.local -p lab listprincs",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			lab, err := a.findAnyLab(command)
			if err != nil {
				return err
			}
			if len(args) == 1 {
				// Exec reports a service that the lab does not have.
				service := cmp.Or(lab.Model.Services.Find(args[0]), &model.Service{})
				args = append(args, service.Shell())
			}
			status, err := lab.Containers.Exec(command.Context(), args[0], runtime.Command{
				Args: args[1:], Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr, Terminal: a.interactive(),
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

func (a *app) interactive() bool { return isTerminal(a.stdin) && isTerminal(a.stdout) }
