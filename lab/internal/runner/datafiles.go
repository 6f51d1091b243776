package runner

import (
	"context"
	"slices"
	"strings"

	"flinklab/lab/internal/jobfiles"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/stack"
)

// dataFiles tells the files that a run has written below /data from those of a shared lab's user and jobs.
type dataFiles struct {
	// before holds the names that were there when the run began.
	before map[string]bool
	// outputs are the folders that the scenario's SQL writes to, and the new ones that its jars are given.
	outputs []string
}

// claimFiles refuses a scenario that would mix its output with that of an earlier job, or delete files.
func claimFiles(lab *stack.Lab, scenario *Scenario) (*dataFiles, error) {
	files, err := jobfiles.List(lab.Model.Dir)
	if err != nil {
		return nil, err
	}
	statements, args := statementsAndArgs(scenario)
	d := &dataFiles{before: map[string]bool{}, outputs: jobfiles.SinkFolders(statements)}
	for _, file := range files {
		d.before[file.Name] = true
		i := slices.IndexFunc(d.outputs, func(folder string) bool { return file.In(folder) })
		if i >= 0 && file.NamedLikeSink() {
			return nil, problem.Input("the lab %s already has a job's files in /data/%s", lab.Name, d.outputs[i]).
				Try("Run the scenario without --name, or give its table another path.")
		}
	}
	if lost := jobfiles.Overwritten(append(lab.Files.InitSQL(), statements...), files); len(lost) > 0 {
		return nil, problem.Input("INSERT OVERWRITE would delete %s in the lab %s", jobfiles.Paths(lost), lab.Name).
			Try("Run the scenario without --name, or give its table another path.")
	}
	for _, arg := range args {
		if _, value, isFlag := strings.Cut(arg, "="); isFlag && strings.HasPrefix(arg, "-") {
			arg = value
		}
		if folder := jobfiles.FolderOf(arg); folder != "" && !d.before[folder] {
			d.outputs = append(d.outputs, folder)
		}
	}
	return d, nil
}

// jobsOfRun says which jobs can have written files while a run lasted.
type jobsOfRun struct {
	// own are the ids of the jobs that the steps are known to have started.
	own []string
	// shortLived are those of all jobs that began and ended within the run, such as its queries.
	shortLived []string
	// alone says that no other job ran.
	alone bool
}

func (j jobsOfRun) none() bool { return len(j.own)+len(j.shortLived) == 0 }

// sweep must wait until the run's jobs have ended.
func (d *dataFiles) sweep(ctx context.Context, lab *stack.Lab, jobs jobsOfRun) error {
	var left []string
	err := jobfiles.Sweep(ctx, lab.Model.Dir, func(file jobfiles.File) jobfiles.Action {
		action := d.action(file, jobs)
		isNew := !d.before[file.Name] && !strings.Contains(file.Name, "/")
		if action == jobfiles.Stay && isNew && !file.In("checkpoints", "savepoints") {
			left = append(left, file.Name)
		}
		return action
	})
	if len(left) > 0 && !jobs.none() {
		progress.Notice(ctx, "Left %s, which another of the lab's jobs may be writing.", jobfiles.Paths(left))
	}
	return err
}

func (d *dataFiles) action(file jobfiles.File, jobs jobsOfRun) jobfiles.Action {
	owner := file.StateOf()
	owns := func(id string) bool { return owner != "" && strings.HasPrefix(id, owner) }
	isBelow := func(folder string) bool { return strings.HasPrefix(folder, file.Name+"/") }
	switch {
	case d.before[file.Name]:
		return jobfiles.Stay
	case jobs.none() && (!file.IsDir || !file.In(d.outputs...)): // planning alone can make a sink's folders
		return jobfiles.Stay
	case slices.ContainsFunc(jobs.own, owns), file.IsDir && slices.ContainsFunc(jobs.shortLived, owns):
		return jobfiles.Delete
	case file.In("checkpoints", "savepoints"), owner != "" && !file.In(d.outputs...):
		return jobfiles.Stay
	case file.In(d.outputs...) && file.NamedBySink():
		return jobfiles.Delete
	case file.In(d.outputs...), jobs.alone:
		return jobfiles.MoveAside
	case file.IsDir && slices.ContainsFunc(d.outputs, isBelow):
		return jobfiles.Delete
	}
	return jobfiles.Stay
}
