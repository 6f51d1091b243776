package cli

import (
	"context"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/stack"
)

func newLsCommand(env *environment) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "ls",
		Short: "List your labs",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			statuses, err := allStatuses(command.Context())
			if err != nil {
				return err
			}
			if asJSON {
				return writeJSON(env.stdout, statuses)
			}
			rows := [][]string{{"NAME", "FLINK", "KAFKA", "SECURITY", "WEB UI", "STATE"}}
			for _, s := range statuses {
				if s.Running() == 0 {
					s.FlinkUI = "-"
				}
				security := securityLabel(s.Protocol, s.Mechanism)
				rows = append(rows, []string{s.Name, s.Flink, s.Kafka, security, s.FlinkUI, condition(s)})
			}
			return writeTable(env.stdout, rows)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func allStatuses(ctx context.Context) ([]stack.Status, error) {
	host, err := stack.Open(ctx)
	if err != nil {
		return nil, err
	}
	labs, err := host.List(ctx)
	if err != nil {
		return nil, err
	}
	strays, err := host.Strays(ctx)
	if err != nil {
		return nil, err
	}
	for _, stray := range strays {
		progress.Notice(ctx, "The folder of %s is gone or damaged. `lab down --name %[1]s` removes what is left.",
			stray.Name)
	}
	statuses := make([]stack.Status, len(labs))
	var group errgroup.Group
	for i, lab := range labs {
		group.Go(func() (err error) {
			statuses[i], err = lab.Status(ctx)
			return err
		})
	}
	return statuses, group.Wait()
}
