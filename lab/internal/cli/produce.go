package cli

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/records"
)

type produceOptions struct {
	topic  kafka.Topic
	layout records.Layout
}

func newProduceCommand(env *environment) *cobra.Command {
	var options produceOptions
	command := &cobra.Command{
		Use:   "produce TOPIC [FILE]",
		Short: "Write records to a topic, one a line",
		Long: "Writes each line of FILE or the standard input that is not blank as one record.\n" +
			"Creates the topic if it is missing, even for no records.",
		Example: examples(
			"lab produce orders orders.jsonl",
			"echo 'alice:42' | lab produce scores --key-separator : --partitions 3",
			"lab produce orders orders.csv --skip-header",
			`echo '{"key": "alice", "value": null}' | lab produce scores --envelope`,
		),
		Args: cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error { return options.run(command, env, args) },
	}
	command.Flags().IntVar(&options.topic.Partitions, "partitions", 0,
		"how many partitions the topic gets if it is created (default 1)")
	command.Flags().BoolVar(&options.layout.SkipHeader, "skip-header", false,
		"leave out the first line, such as a CSV header")
	addLayoutFlags(command, &options.layout)
	addNameFlag(command)
	return command
}

func (o *produceOptions) run(command *cobra.Command, env *environment, args []string) error {
	o.topic.Name = args[0]
	if err := o.topic.Check(); err != nil {
		return err
	}
	ctx := command.Context()
	source, repeatable, err := recordSource(ctx, env.stdin, args[1:], o.layout)
	if err != nil {
		return err
	}
	// A mistake in the last line must not leave all the others in the topic, so a file is read twice.
	if repeatable {
		if err := firstMistake(ctx, source); err != nil {
			return err
		}
	}
	return env.withKafka(command, func(client *kafka.Client) error { return produce(ctx, client, o.topic, source) })
}

func addLayoutFlags(command *cobra.Command, layout *records.Layout) {
	command.Flags().BoolVar(&layout.Envelope, "envelope", false,
		"each line is JSON with key, value, headers, timestamp and partition")
	command.Flags().StringVarP(&layout.KeySeparator, "key-separator", "K", "",
		"each line is the key, this `text`, and the value")
	command.MarkFlagsMutuallyExclusive("envelope", "key-separator")
}

// recordSource returns the records of the file, if one is named, or else of the standard input.
func recordSource(
	ctx context.Context, stdin io.Reader, file []string, layout records.Layout,
) (source records.Source, repeatable bool, err error) {
	if len(file) == 0 || file[0] == "-" {
		if isTerminal(stdin) {
			progress.Notice(ctx, "Type one record a line, and end with Ctrl-D.")
		}
		return records.Read("stdin", stdin, layout), false, nil
	}
	name := file[0]
	info, err := os.Stat(name)
	if err != nil {
		return nil, false, problem.Input("%w", err).Try("Name a file with one record a line, or pipe the records in.")
	}
	if info.IsDir() {
		return nil, false, problem.Input("%s is a folder", name).Try("Name a file with one record a line.")
	}
	open := func() (io.ReadCloser, error) { return os.Open(name) }
	return records.File(name, open, layout), info.Mode().IsRegular(), nil
}

func firstMistake(ctx context.Context, source records.Source) error {
	for _, err := range source {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func produce(ctx context.Context, client *kafka.Client, topic kafka.Topic, source records.Source) error {
	if topic.Partitions > 0 {
		if err := ensurePartitions(ctx, client, topic); err != nil {
			return err
		}
	}
	written, err := client.Produce(ctx, topic.Name, source)
	if err == nil || written > 0 {
		progress.Notice(ctx, "Wrote %s to %s.", records.Amount(written), topic.Name)
	}
	return err
}

func ensurePartitions(ctx context.Context, client *kafka.Client, topic kafka.Topic) error {
	if err := client.EnsureTopics(ctx, topic); err != nil {
		return err
	}
	has, err := client.Partitions(ctx, topic.Name)
	if err == nil && has != topic.Partitions {
		return problem.Input("topic %s already exists, with a partition count of %d", topic.Name, has).
			Try("Leave out --partitions, or use a new topic.")
	}
	return err
}
