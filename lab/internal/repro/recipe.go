// Package repro causes the errors of the catalogue on a real lab, and fixes them.
package repro

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/textfile"
	"flinklab/lab/internal/userfile"
	"flinklab/lab/internal/yamldoc"
	"flinklab/scenarios"
)

// PipelineFile is the SQL that a broken lab has in its folder, to be run and fixed.
const PipelineFile = "pipeline.sql"

// The topics that every pipeline reads and writes.
const (
	InputTopic  = "orders"
	OutputTopic = "large-orders"
)

const (
	recipeFile   = "repro.yaml"
	inputFile    = "input.jsonl"
	outputFile   = "output.jsonl"
	functionsJar = "data/flink/functions.jar"
	maxFileSize  = 1 << 20
)

// Recipe is an entry's repro.yaml: a working lab and pipeline, the one change that breaks them, and the fix.
type Recipe struct {
	Lab spec.Lab `yaml:"lab"`
	// Change says in a sentence what Break does.
	Change string `yaml:"change" spec:"required"`
	// Functions is a Maven project, whose jar the pipeline finds at /data/functions.jar.
	Functions userfile.File `yaml:"functions" spec:"folder"`
	// Prepare completes the working setup, if the lab and the shared pipeline are not enough.
	Prepare Edit `yaml:"prepare"`
	Break   Edit `yaml:"break" spec:"required"`
	// Fix is what is needed besides undoing Break's changes to the SQL and to files.
	Fix Edit `yaml:"fix"`
	// Also holds texts that must be logged as well as the entry's error.
	Also []string `yaml:"also"`
	// Confirm holds steps that must pass once the error has appeared.
	Confirm []runner.Step `yaml:"confirm"`
	// QuickClient shortens the timeouts of the broken pipeline's Kafka clients.
	QuickClient bool `yaml:"quickClient"`
	// Shortened tells the user of any other timeout that the recipe shortens.
	Shortened string `yaml:"shortened"`

	// Entry is the error that the recipe causes.
	Entry *explain.Entry `yaml:"-"`

	catalogue     *explain.Catalogue
	pipeline      string
	input, output []string
}

// Load reads the recipe of a shipped entry.
func Load(id string, overrides labfile.Overrides) (*Recipe, error) {
	catalogue, err := explain.Shipped()
	if err != nil {
		return nil, err
	}
	entry, err := catalogue.Find(strings.ToLower(id))
	if err != nil {
		return nil, err
	}
	recipe := &Recipe{Entry: entry, catalogue: catalogue}
	folder := path.Join(explain.Folder, entry.ID)
	document, err := yamldoc.DecodeFS(scenarios.FS, path.Join(folder, recipeFile), recipe)
	if err != nil {
		return nil, err
	}
	own, err := fs.Sub(scenarios.FS, folder)
	if err != nil {
		return nil, err
	}
	return recipe, recipe.resolve(document, own, overrides)
}

// Validate checks a repro.yaml on disk.
func Validate(file string, allow []string) error {
	recipe := &Recipe{}
	document, err := yamldoc.DecodeFile(file, allow, recipe)
	if err != nil {
		return err
	}
	return recipe.resolve(document, os.DirFS(filepath.Dir(file)), labfile.Overrides{})
}

// resolve checks a decoded recipe, and reads the files of its folder or else the shared ones.
func (r *Recipe) resolve(document *yamldoc.Document, folder fs.FS, overrides labfile.Overrides) error {
	for _, name := range []string{InputTopic, OutputTopic} {
		hasName := func(topic spec.Topic) bool { return topic.Name == name }
		if !slices.ContainsFunc(r.Lab.Kafka.Topics, hasName) {
			r.Lab.Kafka.Topics = append(r.Lab.Kafka.Topics, spec.Topic{Name: name})
		}
	}
	labfile.ResolveIn(document, &r.Lab, overrides)
	runner.CheckSteps(document, r.Lab, r.Prepare.Steps, r.Break.Steps, r.Confirm, r.Fix.Steps)
	for i, step := range r.Fix.Steps {
		if step.Name == "" {
			unnamed := problem.Input("a step of the fix needs a name, which is shown to the user")
			document.Report(&r.Fix.Steps[i], unnamed)
		}
	}
	pipeline, pipelineErr := readOwnOrShared(folder, PipelineFile)
	input, inputErr := readOwnOrShared(folder, inputFile)
	output, outputErr := readOwnOrShared(folder, outputFile)
	r.pipeline, r.input, r.output = pipeline, lines(input), lines(output)
	return errors.Join(document.Err(), pipelineErr, inputErr, outputErr)
}

func readOwnOrShared(folder fs.FS, name string) (string, error) {
	file, err := folder.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		file, err = scenarios.FS.Open(path.Join(explain.Folder, name))
	}
	if err != nil {
		return "", err
	}
	defer file.Close()
	return textfile.Read(file, maxFileSize)
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

// notices returns what the user must be told about shortened timeouts.
func (r *Recipe) notices() (notices []string) {
	if r.QuickClient {
		notices = append(notices, quickClientNotice)
	}
	if r.Shortened != "" {
		notices = append(notices, r.Shortened)
	}
	return notices
}

// Needs returns steps that use every jar and build that the recipe needs, so that those can be fetched ahead.
func (r *Recipe) Needs() []runner.Step {
	steps := slices.Concat(r.Prepare.Steps, r.Break.Steps, r.Confirm, r.Fix.Steps)
	if !r.Functions.IsZero() {
		steps = append(steps, runner.Step{Submit: &runner.Submit{Source: r.Functions}})
	}
	return steps
}
