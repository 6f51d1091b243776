// Package export turns a lab that someone has worked in into a scenario with no secrets.
package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/mask"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

// logLines is how many lines of each service's log an export takes.
const logLines = 500

// Summary tells what an export holds, and what it could not take.
type Summary struct {
	Files   []string
	LeftOut []string
	// Hidden names the placeholders that a replay needs values for.
	Hidden []string
}

// exporter gathers a scenario's files in memory.
type exporter struct {
	lab     *stack.Lab
	hider   sqltext.Hider
	files   map[string][]byte
	leftOut []string
	// edits holds the edits to the lab's folder that are not yet in the export.
	edits []workdir.Edit
}

func (e *exporter) leaveOut(format string, args ...any) {
	if note := e.lab.Mask(fmt.Sprintf(format, args...)); !slices.Contains(e.leftOut, note) {
		e.leftOut = append(e.leftOut, note)
	}
}

// Write exports a running lab to dir, which must be new or empty.
func Write(ctx context.Context, lab *stack.Lab, dir string) (Summary, error) {
	if err := checkEmpty(dir); err != nil {
		return Summary{}, err
	}
	e := &exporter{lab: lab, hider: mask.For(lab.Model).Hider(), files: map[string][]byte{}}
	scenario, err := e.scenario(ctx)
	if err == nil {
		e.files[labfile.ScenarioFile], err = e.encode(scenario)
	}
	var hidden []string
	if err == nil {
		hidden = namePlaceholders(e.files)
		err = save(dir, e.files)
	}
	if err != nil {
		return Summary{}, lab.MaskError(err)
	}
	_, err = runner.LoadScenario(filepath.Join(dir, labfile.ScenarioFile), runner.LoadOptions{})
	if err != nil && hidden == nil {
		e.leaveOut("The scenario needs an edit before it runs: %v", err)
	}
	return Summary{Files: slices.Sorted(maps.Keys(e.files)), LeftOut: e.leftOut, Hidden: hidden}, nil
}

func checkEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return problem.Input("cannot export to %s: %w", dir, err).Try("Name a new or empty folder.")
	case len(entries) > 0:
		return problem.Input("the folder %s is not empty", dir).Try("Name a new or empty folder.")
	}
	return nil
}

func (e *exporter) scenario(ctx context.Context) (s *runner.Scenario, err error) {
	if e.edits, err = e.lab.Files.Edits(); err != nil {
		return nil, err
	}
	// The settings come first, so that the secrets found in them are hidden in all the rest.
	s = &runner.Scenario{Version: 1, Title: "A replay of the lab " + e.lab.Name, Lab: e.settings()}
	if s.Lab.Services, err = e.services(); err != nil {
		return nil, err
	}
	for name, text := range runner.Snapshot(ctx, e.lab, logLines) {
		if text != "" {
			e.files[name] = []byte(text)
		}
	}
	changes, err := e.changes(ctx)
	if err != nil {
		return nil, err
	}
	work, err := e.work(ctx)
	if err != nil {
		return nil, err
	}
	data, err := e.topics(ctx, work.sinks)
	if err != nil {
		return nil, err
	}
	s.Lab.Kafka.Topics = data.topics
	before, after := data.inputs, []runner.Step(nil)
	if work.readsLatest {
		before, after = after, before
	}
	s.Steps = slices.Concat(changes, before, e.sqlSteps(work), after, data.outputs, e.errorSteps(work))
	// SQL that logs in with this lab's password works in a replay only if that lab has the same one.
	password := e.hider.Placeholder("password", e.lab.Model.Password())
	if e.statementsUse(password) {
		s.Lab.Security.Password = password
	}
	if len(s.Steps) == 0 {
		s.Steps = []runner.Step{{Name: "The lab starts", SQL: &runner.SQL{Script: runner.Script{Text: "SHOW TABLES"}}}}
	}
	return s, e.keepGeneratedSecrets(s.Lab.Services)
}

func (e *exporter) encode(scenario *runner.Scenario) ([]byte, error) {
	var text bytes.Buffer
	text.WriteString("# Replay it with `lab run` on this folder. " +
		"logs/, config/ and history.sql are only for reading.\n")
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(scenario), encoder.Close())
	return text.Bytes(), err
}

// save replaces no file, not even one that has appeared since the folder was checked.
// If it fails it deletes what it wrote, so that the same command can be run again.
func save(dir string, files map[string][]byte) error {
	var written []string
	for name, content := range files {
		err := create(filepath.Join(dir, filepath.FromSlash(name)), content)
		if !errors.Is(err, fs.ErrExist) {
			written = append(written, name)
		}
		if err != nil {
			remove(dir, written)
			return problem.Env("cannot export to %s: %w", dir, err)
		}
	}
	return nil
}

// remove deletes files, and the folders that this leaves empty.
func remove(dir string, names []string) {
	for _, name := range names {
		for ; name != "."; name = path.Dir(name) {
			_ = os.Remove(filepath.Join(dir, filepath.FromSlash(name)))
		}
	}
}

func create(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o640)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
