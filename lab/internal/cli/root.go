// Package cli turns commands and flags into calls. It alone prints, and maps errors to exit codes.
package cli

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
)

const exitInterrupted = 130

// Run carries out one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	env := &environment{stdin: stdin, stdout: stdout, stderr: stderr}
	env.progress = newProgressView(stderr)
	root := newRootCommand(env)
	root.SetArgs(args)
	command, err := root.ExecuteContextC(progress.With(ctx, env.progress.show))
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case !env.started:
		err = problem.Input("%w", err).Try("See `%s --help`.", command.CommandPath())
	}
	return showFailure(env, err)
}

func newRootCommand(env *environment) *cobra.Command {
	root := &cobra.Command{
		Use:   "lab",
		Short: "A real Apache Flink cluster wired to a secured Apache Kafka, with one command",
		Example: examples(
			"lab up kerberos",
			"lab sql",
			"lab run kerberos-csv",
			"lab explain taskmanager.log",
		),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if err := command.ValidateRequiredFlags(); err != nil {
				return err
			}
			if err := command.ValidateFlagGroups(); err != nil {
				return err
			}
			env.started = true
			return nil
		},
	}
	root.SetIn(env.stdin)
	root.SetOut(env.stdout)
	root.SetErr(env.stderr)
	root.PersistentFlags().BoolVar(&env.trace, "trace", false, "show the whole stack trace of a failure")
	addGroup(root, env, "Labs", newUpCommand, newOpenCommand, newStatusCommand, newLsCommand, newDownCommand,
		newLogsCommand, newExecCommand, newRestartCommand, newInitCommand, newRenderCommand)
	addGroup(root, env, "Data and jobs", newSQLCommand, newProduceCommand, newConsumeCommand,
		newSubmitCommand, newConnectCommand)
	addGroup(root, env, "Scenarios", newRunCommand, newValidateCommand, newExportCommand, newListCommand)
	addGroup(root, env, "Errors and training", newExplainCommand, newReproCommand, newWorkshopCommand)
	addGroup(root, env, "Housekeeping", newDoctorCommand, newPullCommand, newBundleCommand,
		newPruneCommand, newVersionCommand)
	return root
}

func addGroup(parent *cobra.Command, env *environment, title string, commands ...func(*environment) *cobra.Command) {
	parent.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, newCommand := range commands {
		command := newCommand(env)
		command.GroupID = title
		parent.AddCommand(command)
	}
}

// examples lays out command lines for a command's help.
func examples(lines ...string) string { return "  " + strings.Join(lines, "\n  ") }
