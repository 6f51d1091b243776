package workshop

import (
	"context"
	"errors"
	"fmt"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/runner"
)

func (c checker) checkTopic(ctx context.Context, check *TopicCheck) error {
	client, err := c.lab.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	search, err := runner.NewSearch(ctx, client, runner.SearchOptions{
		Topic: check.Name, Wanted: check.Has, Unwanted: check.Lacks, Rules: records.Rules{Ignore: check.Ignore},
	})
	if err != nil {
		return err
	}
	err = search.Read(ctx)
	if errors.Is(err, kafka.ErrNoTopic) {
		return fmt.Errorf("there is no topic %s", check.Name)
	} else if err != nil {
		return err
	}
	if err := topicFailure(check.Name, search); err != nil || len(check.Lacks) == 0 {
		return err
	}
	// An unwanted record may still come, until the jobs have finished with their input.
	run := runner.Attach(c.host, c.lab)
	defer run.Close(ctx)
	if err := run.Await(ctx, search, restTimeout); err != nil {
		return err
	}
	return topicFailure(check.Name, search)
}

// topicFailure says what is wrong with the records that a search has read, or returns nil.
func topicFailure(topic string, search *runner.Search) error {
	if search.Count == 0 {
		return fmt.Errorf("the topic %s is empty", topic)
	}
	if missing := search.Missing(); len(missing) > 0 {
		return fmt.Errorf("the topic %s lacks %s\nThe last of its %d records is %.200s",
			topic, missing[0], search.Count, search.Last)
	}
	if unwanted := search.Unwanted(); len(unwanted) > 0 {
		return problem.Failure("the topic %s holds %s, which does not belong there", topic, unwanted[0]).
			Try("A record cannot be taken back. " +
				"`lab workshop reset --keep-files` stops the jobs and empties the topics for another try.")
	}
	return nil
}
