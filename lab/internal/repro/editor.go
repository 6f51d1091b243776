package repro

import (
	"context"
	"os"

	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/userfile"
	"flinklab/lab/internal/workdir"
)

// editor makes a recipe's changes to a lab.
type editor struct {
	host *stack.Host
	lab  *stack.Lab
}

func (e editor) folder() workdir.Dir { return workdir.Dir(e.lab.Dir) }

// services returns the services whose folders a recipe may change.
func (e editor) services() []string { return e.lab.Model.Services.Usable().Names() }

func (e editor) writePipeline(sql string) error {
	return e.folder().Put(workdir.File{Name: PipelineFile, Content: []byte(sql)})
}

// buildFunctions builds a Maven project, and puts its jar where every Flink container sees it.
func (e editor) buildFunctions(ctx context.Context, project userfile.File) error {
	if project.IsZero() {
		return nil
	}
	source, err := project.FS()
	if err != nil {
		return err
	}
	jar, err := e.lab.BuildJob(ctx, source)
	if err != nil {
		return err
	}
	return e.folder().Put(workdir.File{Name: functionsJar, Source: jar})
}

// apply copies files within the lab's folder, and then runs steps.
func (e editor) apply(ctx context.Context, copies map[string]string, steps []runner.Step) error {
	for to, from := range copies {
		content, err := e.folder().Read(from)
		if err != nil {
			return err
		}
		if err := e.folder().Put(workdir.File{Name: to, Content: content}); err != nil {
			return err
		}
	}
	return e.runSteps(ctx, steps)
}

func (e editor) runSteps(ctx context.Context, steps []runner.Step) error {
	run := runner.Attach(e.host, e.lab)
	defer run.Close(ctx)
	_, err := run.Do(progress.Silent(ctx), steps)
	return err
}

// editFiles applies change steps to a lab that has not started yet.
func (e editor) editFiles(ctx context.Context, changes []runner.Step) error {
	for _, step := range changes {
		if err := runner.Edit(progress.Silent(ctx), e.host, e.lab, step.Change); err != nil {
			return err
		}
	}
	return nil
}

// withUndo calls work, which runs the steps, and saves what is needed to undo their changes to files.
func (e editor) withUndo(steps []runner.Step, work func() error) error {
	if len(steps) == 0 {
		return work()
	}
	return e.inFolder(func(root *os.Root) error { return recordChanges(root, e.services(), work) })
}

// inFolder keeps work inside the lab's folder, even if a container has left a link to another place.
func (e editor) inFolder(work func(*os.Root) error) error {
	root, err := os.OpenRoot(e.lab.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return work(root)
}
