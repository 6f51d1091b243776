package repro

import (
	"context"
	"time"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/stack"
)

// Reproduction is a lab that a recipe has broken. Its progress messages never name the fault, so drills can use it.
type Reproduction struct {
	Lab    *stack.Lab
	recipe *Recipe
	host   *stack.Host
	// since is the time from which the logs count.
	since time.Time
	// client logs in before the lab is broken and stays open, because a broken KDC would refuse a new login.
	client *kafka.Client
}

// Attach returns the reproduction in a lab that was broken earlier, perhaps by another process.
func Attach(host *stack.Host, lab *stack.Lab, recipe *Recipe) *Reproduction {
	return &Reproduction{Lab: lab, recipe: recipe, host: host, since: time.Now()}
}

// Start brings up the recipe's lab, broken, with the input on its topic and PipelineFile in its folder.
// If it fails and the result's Lab is not nil, the caller must remove that lab.
func Start(
	ctx context.Context, host *stack.Host, name string, recipe *Recipe, options stack.UpOptions,
) (*Reproduction, error) {
	r := Attach(host, nil, recipe)
	earlyPrepare, prepareSteps := recipe.Prepare.split()
	earlyBreak, breakSteps := recipe.Break.split()
	options.BeforeStart = func(lab *stack.Lab) error {
		e := editor{host, lab}
		if err := e.editFiles(ctx, earlyPrepare); err != nil {
			return err
		}
		return e.withUndo(earlyBreak, func() error { return e.editFiles(ctx, earlyBreak) })
	}
	var err error
	r.Lab, err = host.Up(ctx, name, recipe.Lab, options)
	if err != nil {
		return r, err
	}
	if err := r.editor().buildFunctions(ctx, recipe.Functions); err != nil {
		return r, err
	}
	return r, progress.Phase(ctx, "Make the one change", func() error {
		return r.breakLab(ctx, prepareSteps, breakSteps)
	})
}

func (r *Reproduction) breakLab(ctx context.Context, prepareSteps, breakSteps []runner.Step) error {
	e := r.editor()
	sql, err := r.pipelines()
	if err != nil {
		return err
	}
	if err := e.writePipeline(sql.quick); err != nil {
		return err
	}
	if err := e.apply(ctx, r.recipe.Prepare.Copy, prepareSteps); err != nil {
		return err
	}
	client, err := r.kafka()
	if err != nil {
		return err
	}
	// Any request makes the client log in.
	if _, err := client.Count(ctx, OutputTopic); err != nil {
		return err
	}
	err = e.withUndo(breakSteps, func() error { return e.apply(ctx, r.recipe.Break.Copy, breakSteps) })
	if err != nil {
		return err
	}
	_, err = client.Produce(ctx, InputTopic, inFirstPartition(r.recipe.input))
	return err
}

// inFirstPartition leaves any other partition empty, which some recipes need.
func inFirstPartition(values []string) records.Source {
	return func(yield func(records.Record, error) bool) {
		for _, value := range values {
			if !yield(records.Record{Partition: 0, Value: []byte(value)}, nil) {
				return
			}
		}
	}
}

// Close closes the connections to Kafka. The lab keeps running.
func (r *Reproduction) Close() {
	if r.client != nil {
		r.client.Close()
	}
}

func (r *Reproduction) kafka() (client *kafka.Client, err error) {
	if r.client == nil {
		r.client, err = r.Lab.Kafka()
	}
	return r.client, err
}

func (r *Reproduction) pipelines() (pipelines, error) {
	options, err := r.Lab.Connect("sql")
	if err != nil {
		return pipelines{}, err
	}
	return r.recipe.pipelines(options)
}

func (r *Reproduction) editor() editor { return editor{r.host, r.Lab} }

func (r *Reproduction) logs() labLogs { return labLogs{r.Lab, r.since} }
