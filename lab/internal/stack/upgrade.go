package stack

import (
	"context"
	"maps"
	"slices"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/render"
	"flinklab/lab/internal/workdir"
)

// backupDir holds the user's edited files as they were before an upgrade.
const backupDir = ".lab/format-1/"

// upgrade plans the files of a lab of format 1, which has no login and an open network.
// It takes the lab down, because a network's options cannot change. After an interruption it can run again.
func upgrade(ctx context.Context, lab, before *Lab, files []workdir.File) (*workdir.Plan, error) {
	upgraded, err := keepEdits(lab, render.Unaffected(lab.Model, before.Model), files)
	if err != nil {
		return nil, err
	}
	plan, err := lab.folder.Plan(files)
	if err != nil {
		return nil, err
	}
	progress.Notice(ctx, "An earlier release made this lab. Flink now gets a login; the topics and your edits stay.")
	if err := lab.Containers.removeAll(ctx, true); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(upgraded)) {
		if err := replaceWithBackup(lab.folder, name, upgraded[name]); err != nil {
			return nil, err
		}
		progress.Notice(ctx, "Added new settings to your %s. Its earlier text is in %s.",
			name, lab.folder.Path(backupDir))
	}
	return plan, nil
}

// keepEdits marks the edited files for the plan to leave, and returns the new text of those that need one.
// A file that new settings affect is not marked: it clashes with an edit, as it always does.
func keepEdits(lab *Lab, unaffected map[string]bool, files []workdir.File) (map[string][]byte, error) {
	edits, err := lab.Files.Edits()
	if err != nil {
		return nil, err
	}
	upgraded := map[string][]byte{}
	for i, file := range files {
		if !unaffected[file.Name] || !slices.Contains(edits, workdir.Edit{Name: file.Name, Change: workdir.Modified}) {
			continue
		}
		edited, err := lab.folder.Read(file.Name)
		if err != nil {
			return nil, err
		}
		text, err := render.Upgrade(lab.Model, file, edited)
		if err != nil {
			return nil, problem.Input("cannot add this release's settings to %s: %w", lab.folder.Path(file.Name), err).
				Try("Nothing was changed. " +
					"Move the file away, run the command again, and repeat your edits in the new one.")
		}
		files[i].Ownership = workdir.Starter
		if !slices.Equal(text, edited) {
			upgraded[file.Name] = text
		}
	}
	return upgraded, nil
}

func replaceWithBackup(folder workdir.Dir, name string, text []byte) error {
	edited, err := folder.Read(name)
	if err != nil {
		return err
	}
	if err := folder.Put(workdir.File{Name: backupDir + name, Content: edited}); err != nil {
		return err
	}
	return folder.Put(workdir.File{Name: name, Content: text})
}
