// Package cli turns commands and flags into calls. It alone prints, and maps errors to exit codes.
package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/problem"
)

const exitInterrupted = 130

// app is what every command shares. Results go to stdout, and all else to stderr.
type app struct {
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer
	view   *view
	// trace shows the stack trace behind a failure as well as its explanation.
	trace bool
	// unaided keeps a failure's known cause back, in a lab whose user is there to find it.
	unaided bool
	// started is false while cobra is still checking the flags and arguments.
	started bool
}

// Run carries out one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(a.withProgress(ctx))
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case !a.started:
		err = problem.Input("%w", err).Try("See `%s --help`.", command.CommandPath())
	}
	return a.fail(err)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "lab",
		Short:         "A real Apache Flink cluster wired to a secured Apache Kafka, with one command",
		Example:       "  lab up kerberos\n  lab sql\n  lab run kerberos-csv\n  lab explain taskmanager.log",
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if err := command.ValidateRequiredFlags(); err != nil {
				return err
			}
			if err := command.ValidateFlagGroups(); err != nil {
				return err
			}
			a.started = true
			return nil
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().BoolVar(&a.trace, "trace", false, "show the whole stack trace of a failure")
	addGroup(root, "Labs", a.upCommand(), a.openCommand(), a.statusCommand(), a.lsCommand(), a.downCommand(),
		a.logsCommand(), a.execCommand(), a.restartCommand(), a.initCommand(), a.renderCommand())
	addGroup(root, "Data and jobs", a.sqlCommand(), a.produceCommand(), a.consumeCommand(),
		a.submitCommand(), a.connectCommand())
	addGroup(root, "Scenarios", a.runCommand(), a.validateCommand(), a.exportCommand(), a.listCommand())
	addGroup(root, "Errors and training", a.explainCommand(), a.reproCommand(), a.workshopCommand())
	addGroup(root, "Housekeeping", a.doctorCommand(), a.pullCommand(), a.bundleCommand(),
		a.pruneCommand(), a.versionCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}
