package stack

import (
	"context"
	"slices"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/render"
	"flinklab/lab/internal/workdir"
)

// composeBackup holds an edited compose file as it was before its upgrade.
const composeBackup = ".lab/compose-format-1.yaml"

// upgrade is makeWay for a lab of format 1, which has no login and an open network. It takes the lab
// down, because a network's options cannot change. If it is interrupted, it can be run again.
func upgrade(ctx context.Context, lab, before *Lab, files []workdir.File) (*workdir.Plan, error) {
	edited, private, err := upgradeCompose(lab, before)
	if err != nil {
		return nil, err
	}
	for i := range files {
		if files[i].Name == render.ComposeFile && private != nil {
			files[i].Ownership = workdir.Starter // the plan leaves it, and from now on counts it as edited
		}
	}
	plan, err := lab.folder.Plan(files)
	if err != nil {
		return nil, err
	}
	progress.Notice(ctx, "An earlier release made this lab. Flink now gets a login; the topics and your edits stay.")
	if err := lab.dismantle(ctx, true); err != nil || private == nil {
		return plan, err
	}
	if _, err := lab.folder.Read(composeBackup); err != nil {
		if err := lab.folder.Put(workdir.File{Name: composeBackup, Content: edited}); err != nil {
			return nil, err
		}
	}
	progress.Notice(ctx, "The login was added to your compose.yaml. A copy from before is %s.", lab.folder.Path(composeBackup))
	return plan, lab.folder.Put(workdir.File{Name: render.ComposeFile, Content: private})
}

// upgradeCompose returns the compose file that the user has edited, and the same made private. It returns
// neither if the file is unedited, or if new settings change it: those clash with edits, as they always do.
func upgradeCompose(lab, before *Lab) (edited, private []byte, err error) {
	edits, err := lab.Edits()
	isEdited := slices.Contains(edits, workdir.Edit{Name: render.ComposeFile, Change: workdir.Modified})
	if err != nil || !isEdited || !render.SameCompose(lab.layout, before.layout) {
		return nil, nil, err
	}
	if edited, err = lab.folder.Read(render.ComposeFile); err != nil {
		return nil, nil, err
	}
	if private, err = render.MakePrivate(lab.layout, edited); err != nil {
		return nil, nil, problem.Input("cannot add Flink's login to %s: %w", lab.folder.Path(render.ComposeFile), err).
			Try("Nothing was changed. Move the file away, run the command again, and repeat your edits in the new one.")
	}
	return edited, private, nil
}
