package repro

import (
	"context"
	"errors"
	"fmt"
	"io"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/stack"
)

// Options say how to reproduce an error.
type Options struct {
	// Stay leaves the lab running and broken, under the entry's ID.
	Stay  bool
	Stock bool
	// Logs, unless nil, gets the broken lab's logs.
	Logs io.Writer
}

// Outcome says how far a reproduction got.
type Outcome struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Flink     string   `json:"flink"`
	Kafka     string   `json:"kafka"`
	Change    string   `json:"change"`
	Shortened []string `json:"shortened,omitempty"`
	// Seen is empty unless the error appeared.
	Seen []LogMatch `json:"seen"`
	Fix  *Fix       `json:"fix,omitempty"`
	// Records is how many arrived after the fix.
	Records int `json:"records"`
	// Lab and Dir are set only with Options.Stay.
	Lab string `json:"lab,omitempty"`
	Dir string `json:"dir,omitempty"`
}

// Run breaks a new lab, waits for the error, fixes it, checks that records flow, and removes the lab.
func Run(ctx context.Context, host *stack.Host, recipe *Recipe, options Options) (outcome Outcome, err error) {
	outcome = Outcome{
		ID: recipe.Entry.ID, Title: recipe.Entry.Title, Change: recipe.Change, Shortened: recipe.notices(),
		Flink: recipe.Lab.Flink.Version, Kafka: recipe.Lab.Kafka.Version, Seen: []LogMatch{},
	}
	name := runner.TemporaryName(outcome.ID)
	if options.Stay {
		name = outcome.ID
		if _, err := host.Find(ctx, name); err == nil {
			return outcome, problem.Input("there is already a lab called %s", name).
				Try("Remove it with `lab down --purge --name %s`.", name)
		}
	}
	r, err := Start(ctx, host, name, recipe, stack.UpOptions{Stock: options.Stock, Temporary: !options.Stay})
	if r.Lab != nil {
		defer func() {
			r.Close()
			if options.Stay && err == nil {
				outcome.Lab, outcome.Dir = r.Lab.Name, r.Lab.Dir
				return
			}
			err = errors.Join(err, r.Lab.Purge(context.WithoutCancel(ctx)))
		}()
	}
	if err == nil {
		err = showError(ctx, r, options.Logs, &outcome)
	}
	if err != nil || options.Stay {
		return outcome, err
	}
	err = proveFix(ctx, r, &outcome)
	return outcome, err
}

func showError(ctx context.Context, r *Reproduction, logs io.Writer, outcome *Outcome) error {
	err := progress.Phase(ctx, "Run the pipeline and wait for the error", func() error {
		seen, err := r.TriggerError(ctx)
		outcome.Seen = append(outcome.Seen, seen...)
		return err
	})
	if logs != nil && ctx.Err() == nil {
		err = errors.Join(err, r.logs().write(ctx, logs))
	}
	return err
}

func proveFix(ctx context.Context, r *Reproduction, outcome *Outcome) error {
	err := progress.Phase(ctx, "Apply the fix", func() error {
		fix, err := r.ApplyFix(ctx)
		outcome.Fix = &fix
		return err
	})
	if err != nil {
		return err
	}
	err = progress.Phase(ctx, "Run the pipeline and wait for records", func() error {
		return r.CheckPipeline(ctx, pipelineTimeout)
	})
	if err != nil {
		return fmt.Errorf("the fix does not work: %w", err)
	}
	outcome.Records = len(r.recipe.output)
	return nil
}
