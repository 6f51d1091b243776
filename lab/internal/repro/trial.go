package repro

import (
	"context"
	"os"
	"time"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

// Trial is a recipe at work on a lab. Nothing that it reports as progress gives the fault away.
type Trial struct {
	Lab    *stack.Lab
	recipe *Recipe
	host   *stack.Host
	// since is when the logs that belong to this trial begin.
	since time.Time
	// client logs in before the break and is kept, since a broken KDC would refuse a new one.
	client *kafka.Client
}

// Attach returns the trial of a lab that was broken earlier, perhaps by another process.
func Attach(host *stack.Host, lab *stack.Lab, recipe *Recipe) *Trial {
	return &Trial{Lab: lab, recipe: recipe, host: host, since: time.Now()}
}

// Start brings up the recipe's lab, broken, with the input on its topic and
// PipelineFile in its folder. On failure the trial's Lab, unless nil, is left to be removed.
func Start(ctx context.Context, host *stack.Host, name string, recipe *Recipe, options stack.UpOptions) (*Trial, error) {
	t := Attach(host, nil, recipe)
	earlyPrepare, prepare := recipe.Prepare.split()
	earlyBreak, breakage := recipe.Break.split()
	options.BeforeStart = func(lab *stack.Lab) error {
		t.Lab = lab
		if err := t.editFiles(ctx, earlyPrepare); err != nil {
			return err
		}
		return t.undoable(earlyBreak, func() error { return t.editFiles(ctx, earlyBreak) })
	}
	var err error
	if t.Lab, err = host.Up(ctx, name, recipe.Lab, options); err != nil {
		return t, err
	}
	return t, t.setUp(ctx, prepare, breakage)
}

func (t *Trial) setUp(ctx context.Context, prepare, breakage []runner.Step) error {
	if err := t.buildFunctions(ctx); err != nil {
		return err
	}
	return progress.Phase(ctx, "Make the one change", func() error {
		sql, err := t.pipelines()
		if err != nil {
			return err
		}
		if err := t.writePipeline(sql.quick); err != nil {
			return err
		}
		if err := t.apply(ctx, t.recipe.Prepare.Copy, prepare); err != nil {
			return err
		}
		if err := t.logIn(ctx); err != nil {
			return err
		}
		if err := t.undoable(breakage, func() error { return t.apply(ctx, t.recipe.Break.Copy, breakage) }); err != nil {
			return err
		}
		return t.produceInput(ctx)
	})
}

// buildFunctions puts the jar of the recipe's functions where every Flink container sees it.
func (t *Trial) buildFunctions(ctx context.Context) error {
	if t.recipe.Functions.IsZero() {
		return nil
	}
	source, err := t.recipe.Functions.FS()
	if err != nil {
		return err
	}
	jar, err := t.Lab.BuildJob(ctx, source)
	if err != nil {
		return err
	}
	return t.folder().Put(workdir.File{Name: functionsJar, Source: jar})
}

// apply copies files within the lab's folder, and then takes steps.
func (t *Trial) apply(ctx context.Context, copies map[string]string, steps []runner.Step) error {
	for to, from := range copies {
		content, err := t.folder().Read(from)
		if err == nil {
			err = t.folder().Put(workdir.File{Name: to, Content: content})
		}
		if err != nil {
			return err
		}
	}
	return t.do(ctx, steps)
}

func (t *Trial) do(ctx context.Context, steps []runner.Step) error {
	if len(steps) == 0 {
		return nil
	}
	run := runner.Attach(t.host, t.Lab)
	defer run.Close(ctx)
	_, err := run.Do(progress.Silent(ctx), steps)
	return err
}

func (t *Trial) editFiles(ctx context.Context, changes []runner.Step) error {
	for _, step := range changes {
		if err := runner.Edit(progress.Silent(ctx), t.host, t.Lab, step.Change); err != nil {
			return err
		}
	}
	return nil
}

// undoable runs the work of some steps so that Mend can undo what they do to files.
func (t *Trial) undoable(steps []runner.Step, work func() error) error {
	if len(steps) == 0 {
		return work()
	}
	return t.inFolder(func(root *os.Root) error { return remember(root, t.services(), work) })
}

// inFolder confines work to the lab's folder, where a container could have left a link to elsewhere.
func (t *Trial) inFolder(work func(*os.Root) error) error {
	root, err := os.OpenRoot(t.Lab.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return work(root)
}

func (t *Trial) folder() workdir.Dir { return workdir.Dir(t.Lab.Dir) }

// services returns those whose folders a recipe may change.
func (t *Trial) services() []string {
	return t.Lab.Model.Services.Usable().Names()
}

func (t *Trial) pipelines() (pipelines, error) {
	options, err := t.Lab.Connect("sql")
	if err != nil {
		return pipelines{}, err
	}
	return t.recipe.pipelines(options)
}

func (t *Trial) writePipeline(sql string) error {
	return t.folder().Put(workdir.File{Name: PipelineFile, Content: []byte(sql)})
}
