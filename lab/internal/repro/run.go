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

// Outcome is how far a reproduction came.
type Outcome struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Flink     string   `json:"flink"`
	Kafka     string   `json:"kafka"`
	Change    string   `json:"change"`
	Shortened []string `json:"shortened,omitempty"`
	// Seen is empty unless the error appeared.
	Seen []Sighting `json:"seen"`
	Fix  *Fix       `json:"fix,omitempty"`
	// Records is how many arrived after the fix.
	Records int `json:"records"`
	// Lab and Dir are those of a lab that stays.
	Lab string `json:"lab,omitempty"`
	Dir string `json:"dir,omitempty"`
}

// Run breaks a new lab, sees the error, mends it, sees records flow, and removes the lab.
func Run(ctx context.Context, host *stack.Host, recipe *Recipe, options Options) (outcome Outcome, err error) {
	outcome = Outcome{
		ID: recipe.Entry.ID, Title: recipe.Entry.Title, Change: recipe.Change, Shortened: recipe.notices(),
		Flink: recipe.Lab.Flink.Version, Kafka: recipe.Lab.Kafka.Version, Seen: []Sighting{},
	}
	name := runner.TemporaryName(outcome.ID)
	if options.Stay {
		name = outcome.ID
		if _, err := host.Find(ctx, name); err == nil {
			return outcome, problem.Input("there is already a lab called %s", name).Try("Remove it with `lab down --purge --name %s`.", name)
		}
	}
	t, err := Start(ctx, host, name, recipe, stack.UpOptions{Stock: options.Stock, Temporary: !options.Stay})
	if t.Lab != nil {
		defer func() {
			t.Close()
			if options.Stay && err == nil {
				outcome.Lab, outcome.Dir = t.Lab.Name, t.Lab.Dir
				return
			}
			err = errors.Join(err, t.Lab.Purge(context.WithoutCancel(ctx)))
		}()
	}
	if err == nil {
		err = t.showError(ctx, options.Logs, &outcome)
	}
	if err != nil || options.Stay {
		return outcome, err
	}
	err = t.proveFix(ctx, &outcome)
	return outcome, err
}

func (t *Trial) showError(ctx context.Context, logs io.Writer, outcome *Outcome) error {
	err := progress.Phase(ctx, "Run the pipeline and wait for the error", func() error {
		seen, err := t.Provoke(ctx)
		outcome.Seen = append(outcome.Seen, seen...)
		return err
	})
	if logs != nil && ctx.Err() == nil {
		err = errors.Join(err, t.writeLogs(ctx, logs))
	}
	return err
}

func (t *Trial) proveFix(ctx context.Context, outcome *Outcome) error {
	err := progress.Phase(ctx, "Apply the fix", func() error {
		fix, err := t.Mend(ctx)
		outcome.Fix = &fix
		return err
	})
	if err != nil {
		return err
	}
	if err := progress.Phase(ctx, "Run the pipeline and wait for records", func() error { return t.Flows(ctx, patience) }); err != nil {
		return fmt.Errorf("the fix does not work: %w", err)
	}
	outcome.Records = len(t.recipe.output)
	return nil
}
