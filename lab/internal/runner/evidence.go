package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"flinklab/lab/internal/mask"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

// evidenceLines is how much of each service's log a failure keeps.
const evidenceLines = 20_000

// saveEvidence only tells of its own failure, which matters less than the scenario's.
func (r *Result) saveEvidence(ctx context.Context, lab *stack.Lab, parent string) {
	dir := filepath.Join(parent, TemporaryName(r.Scenario))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		progress.Notice(ctx, "Cannot save the evidence: %v. Name another folder with --evidence.", err)
		return
	}
	r.Evidence = dir
	files, err := r.evidence()
	for name, text := range Snapshot(ctx, lab, evidenceLines) {
		// The lab has not seen the steps that were skipped, nor every command.
		files[name] = r.secrets().MaskRepeats(text)
	}
	for name, text := range files {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err == nil && text != "" {
			err = errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600))
		}
	}
	if err != nil {
		progress.Notice(ctx, "The evidence is incomplete: %v", err)
	}
}

func (r *Result) evidence() (map[string]string, error) {
	var sql strings.Builder
	for _, step := range r.Steps {
		if len(step.SQL) > 0 {
			fmt.Fprintf(&sql, "-- %s\n%s;\n\n", step.At, strings.Join(step.SQL, ";\n\n"))
		}
	}
	result, err := json.MarshalIndent(r, "", "  ")
	return map[string]string{
		"result.json":    string(result) + "\n",
		"failure.txt":    strings.TrimSpace(r.Failure.Err().Error()+"\n\n"+r.Failure.Log) + "\n",
		"statements.sql": sql.String(),
	}, err
}

// Snapshot returns the last lines of each service's log, its configuration and
// the names of its jars, masked, by file name. It leaves out what it cannot read.
func Snapshot(ctx context.Context, lab *stack.Lab, logLines int) map[string]string {
	files := map[string]string{}
	for _, service := range lab.Services() {
		var log strings.Builder
		_ = lab.Containers.Logs(ctx, []string{service}, runtime.LogOptions{Tail: logLines}, &log)
		files["logs/"+service+".log"] = log.String()
		if name := lab.Files.Config(service); name != "" {
			config, _ := workdir.Dir(lab.Dir).Read(name)
			secrets := mask.For(lab.Model).Hider().Secrets
			files["config/"+service+path.Ext(name)] = secrets.MaskConfig(name, string(config))
		}
		jars, _ := fs.Glob(os.DirFS(lab.Dir), service+"/lib/*")
		for _, jar := range jars {
			files["config/jars.txt"] += jar + "\n"
		}
	}
	return files
}
