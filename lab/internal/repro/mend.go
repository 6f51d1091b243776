package repro

import (
	"context"
	"os"
	"slices"
	"strings"

	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/sqltext"
)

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
	if err := t.Lab.Flink().CancelAll(ctx); err != nil {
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
		fix.Differences[i].Diff = showChangedSecrets(t.Lab.Mask(fix.Differences[i].Diff))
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

func (t *Trial) mendServices(ctx context.Context, root *os.Root, fix *Fix) error {
	before, err := takeSnapshot(root, t.services())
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
	if err := t.apply(ctx, t.recipe.Fix.Copy, t.recipe.Fix.Steps); err != nil {
		return err
	}
	after, err := takeSnapshot(root, t.services())
	if err == nil {
		fix.Differences = append(fix.Differences, differences(before, after)...)
	}
	return err
}
