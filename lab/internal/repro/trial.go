package repro

import (
	"context"
	"os"
	"reflect"
	"slices"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
)

// Trial is a recipe at work on a lab. Nothing that it reports as progress gives the fault away.
type Trial struct {
	Lab    *stack.Lab
	recipe *Recipe
	host   *stack.Host
	// since is when the logs that belong to this trial begin.
	since time.Time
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

// Break does to a running lab what Start does to a new one. It cancels the
// lab's jobs and empties InputTopic. The lab must be one that the recipe Fits.
func Break(ctx context.Context, host *stack.Host, lab *stack.Lab, recipe *Recipe) (*Trial, error) {
	if !recipe.Fits(lab.Spec) {
		return nil, problem.Input("this error needs a lab with other settings than those of %s", lab.Name)
	}
	t := Attach(host, lab, recipe)
	if err := t.clear(ctx); err != nil {
		return nil, err
	}
	return t, t.setUp(ctx, recipe.Prepare.Steps, recipe.Break.Steps)
}

// Fits reports whether a lab has the recipe's settings, its topics and password aside.
func (r *Recipe) Fits(lab spec.Lab) bool {
	own := r.Lab
	own.Kafka.Topics, own.Security.Password = lab.Kafka.Topics, lab.Security.Password
	return reflect.DeepEqual(own, lab)
}

func (t *Trial) setUp(ctx context.Context, prepare, breakage []spec.Step) error {
	return progress.Phase(ctx, "Make the one change", func() error {
		sql, err := t.pipelines()
		if err != nil {
			return err
		}
		if err := t.writePipeline(sql.quick); err != nil {
			return err
		}
		if err := t.do(ctx, prepare); err != nil {
			return err
		}
		if err := t.undoable(breakage, func() error { return t.do(ctx, breakage) }); err != nil {
			return err
		}
		return t.produceInput(ctx)
	})
}

// Fix is what mending a lab took.
type Fix struct {
	Differences []Difference `json:"differences"`
	// Actions names the steps that no diff shows, each with its command if it has one.
	Actions   []string `json:"actions,omitempty"`
	Restarted []string `json:"restarted,omitempty"`
}

// Mend cancels the lab's jobs, undoes the change and applies the recipe's fix.
func (t *Trial) Mend(ctx context.Context) (fix Fix, err error) {
	sql, err := t.pipelines()
	if err != nil {
		return fix, err
	}
	if err := t.cancelJobs(ctx); err != nil {
		return fix, err
	}
	if diff := hunks(sql.broken, sql.fixed, sqlContext); diff != "" {
		fix.Differences = []Difference{{File: PipelineFile, Diff: diff}}
	}
	if err := t.writePipeline(sql.fixed); err != nil {
		return fix, err
	}
	err = t.inFolder(func(root *os.Root) error { return t.mendServices(ctx, root, &fix) })
	for i := range fix.Differences {
		fix.Differences[i].Diff = t.Lab.Mask(fix.Differences[i].Diff)
	}
	return fix, err
}

func (t *Trial) mendServices(ctx context.Context, root *os.Root, fix *Fix) error {
	before, err := takeSnapshot(root, t.folders())
	if err != nil {
		return err
	}
	if fix.Restarted, err = undo(root); err != nil {
		return err
	}
	if len(fix.Restarted) > 0 {
		if err := t.Lab.Restart(progress.Silent(ctx), fix.Restarted...); err != nil {
			return err
		}
	}
	for _, step := range t.recipe.Fix.Steps {
		action := step.Name
		if step.Exec != nil {
			action += ", in " + step.Exec.Service + ": " + step.Exec.Run
		}
		fix.Actions = append(fix.Actions, t.Lab.Mask(action))
	}
	if err := t.do(ctx, t.recipe.Fix.Steps); err != nil {
		return err
	}
	after, err := takeSnapshot(root, t.folders())
	if err == nil {
		fix.Differences = append(fix.Differences, differences(before, after)...)
	}
	return err
}

func (t *Trial) do(ctx context.Context, steps []spec.Step) error {
	if len(steps) == 0 {
		return nil
	}
	run := runner.Attach(t.host, t.Lab)
	defer run.Close(ctx)
	_, err := run.Do(progress.Silent(ctx), steps)
	return err
}

func (t *Trial) editFiles(ctx context.Context, changes []spec.Step) error {
	for _, step := range changes {
		if err := runner.Edit(progress.Silent(ctx), t.host, t.Lab, step.Change); err != nil {
			return err
		}
	}
	return nil
}

// undoable runs the work of some steps so that Mend can undo what they do to files.
func (t *Trial) undoable(steps []spec.Step, work func() error) error {
	if len(steps) == 0 {
		return nil
	}
	return t.inFolder(func(root *os.Root) error { return remember(root, t.folders(), work) })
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

func (t *Trial) folders() []string {
	return slices.Concat(t.Lab.Spec.FlinkServices(), t.Lab.Spec.Brokers(), []string{spec.KDC})
}

func (t *Trial) pipelines() (pipelines, error) {
	options, err := t.Lab.Connect("sql")
	if err != nil {
		return pipelines{}, err
	}
	return t.recipe.pipelines(options)
}

func (t *Trial) writePipeline(sql string) error {
	return t.inFolder(func(root *os.Root) error { return root.WriteFile(PipelineFile, []byte(sql), 0o600) })
}
