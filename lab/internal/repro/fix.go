package repro

import (
	"context"
	"os"
	"slices"
	"strings"

	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/sqltext"
)

// Fix is what was done to fix a lab.
type Fix struct {
	Differences []Difference `json:"differences"`
	// Actions names the steps that no diff shows, each with its command if it has one.
	Actions   []string `json:"actions,omitempty"`
	Restarted []string `json:"restarted,omitempty"`
}

// ApplyFix cancels the lab's jobs, undoes the change and applies the recipe's fix.
func (r *Reproduction) ApplyFix(ctx context.Context) (fix Fix, err error) {
	sql, err := r.pipelines()
	if err != nil {
		return fix, err
	}
	if err := r.Lab.Flink().CancelAll(ctx); err != nil {
		return fix, err
	}
	if diff := hunks(sql.broken, sql.fixed, sqlContext); diff != "" {
		fix.Differences = []Difference{{File: PipelineFile, Diff: diff}}
	}
	e := r.editor()
	if err := e.writePipeline(sql.fixed); err != nil {
		return fix, err
	}
	err = e.inFolder(func(root *os.Root) error { return e.fixServices(ctx, root, r.recipe.Fix, &fix) })
	for i := range fix.Differences {
		fix.Differences[i].Diff = showChangedSecrets(r.Lab.Mask(fix.Differences[i].Diff))
	}
	return fix, err
}

// showChangedSecrets marks a line that masking has made the same as the one it replaces.
func showChangedSecrets(diff string) string {
	lines := strings.Split(diff, "\n")
	for i, line := range lines {
		if added, ok := strings.CutPrefix(line, "+"); ok && slices.Contains(lines, "-"+added) {
			lines[i] = strings.ReplaceAll(line, sqltext.Masked, "<the right one>")
		}
	}
	return strings.Join(lines, "\n")
}

// fixServices restores the services' files, applies the edit, and adds what it did to fix.
func (e editor) fixServices(ctx context.Context, root *os.Root, edit Edit, fix *Fix) error {
	before, err := takeSnapshot(root, e.services())
	if err != nil {
		return err
	}
	fix.Restarted, err = undo(root)
	if err != nil {
		return err
	}
	if len(fix.Restarted) > 0 {
		if err := e.lab.Restart(progress.Silent(ctx), fix.Restarted...); err != nil {
			return err
		}
	}
	for _, step := range edit.Steps {
		action := step.Name
		if step.Exec != nil {
			action += ", in " + step.Exec.Service + ": " + step.Exec.Run
		}
		fix.Actions = append(fix.Actions, e.lab.Mask(action))
	}
	if err := e.apply(ctx, edit.Copy, edit.Steps); err != nil {
		return err
	}
	after, err := takeSnapshot(root, e.services())
	if err != nil {
		return err
	}
	fix.Differences = append(fix.Differences, differences(before, after)...)
	return nil
}
