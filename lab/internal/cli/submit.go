package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
)

func newSubmitCommand(env *environment) *cobra.Command {
	var submission stack.Submission
	command := &cobra.Command{
		Use:   "submit JAR|FOLDER [--] [ARG...]",
		Short: "Run a Flink job from a jar, or from a Maven project",
		Long: "Run a Flink job, and return once it has read what its topics hold, or has run for 15 seconds.\n" +
			"A folder with a pom.xml is built first, in a container.\n" +
			"Put -- before arguments that look like flags.",
		Example: examples("lab submit target/job.jar -- --topic orders", "lab submit ./my-job"),
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			info, err := os.Stat(args[0])
			if err != nil {
				return problem.Input("%w", err).Try("Name a job's jar, or a folder with a pom.xml.")
			}
			lab, err := env.findLab(command)
			if err != nil {
				return err
			}
			submission.Jar, submission.Args, submission.Stdout = args[0], args[1:], env.stdout
			if info.IsDir() {
				if submission.Jar, err = lab.BuildJob(command.Context(), os.DirFS(args[0])); err != nil {
					return err
				}
			}
			return submitAndWatch(command.Context(), lab, submission)
		},
	}
	addNameFlag(command)
	command.Flags().StringVar(&submission.Class, "class", "", "the main class, unless the jar names it")
	command.Flags().StringVar(&submission.Savepoint, "from", "",
		"a savepoint to start from, as a path in the containers")
	return command
}

func submitAndWatch(ctx context.Context, lab *stack.Lab, submission stack.Submission) error {
	var jobs []string
	submission.Job = func(id string) { jobs = append(jobs, id) }
	err := lab.Submit(ctx, submission)
	for _, id := range jobs {
		if err == nil {
			err = watchNewJob(ctx, lab, id, nil)
		}
	}
	return err
}
