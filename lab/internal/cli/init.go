package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runner"
)

type initOptions struct {
	labfile.Overrides
	scenario, schema bool
}

func newInitCommand(env *environment) *cobra.Command {
	var options initOptions
	command := &cobra.Command{
		Use:     "init [FILE|FOLDER]",
		Short:   "Write a commented lab file or scenario to start from",
		Example: examples("lab init --preset sasl-ssl --flink 1.20", "lab init --scenario tests/orders"),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return writeStarter(env.stdout, append(args, ".")[0], options)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.scenario, "scenario", false, "write a scenario, not a lab file")
	flags.BoolVar(&options.schema, "schema", false, "also write the JSON Schema beside it, for editors")
	flags.StringVar(&options.Preset, "preset", "", "the security preset (default kerberos)")
	flags.StringVar(&options.Flink, "flink", "", "the Flink version")
	flags.StringVar(&options.Kafka, "kafka", "", "the Kafka version")
	return command
}

func writeStarter(w io.Writer, file string, options initOptions) error {
	kind, next := labfile.KindLab, "lab up"
	if options.scenario || filepath.Base(file) == labfile.ScenarioFile {
		kind, next = labfile.KindScenario, "lab run"
	}
	if !labfile.IsYAML(file) {
		file = filepath.Join(file, string(kind)+".yaml")
	}
	text, err := labfile.Starter(kind, options.Overrides)
	if err != nil {
		return err
	}
	schemaName := string(kind) + ".schema.json"
	if options.schema {
		text = fmt.Appendf(nil, "# yaml-language-server: $schema=%s\n%s", schemaName, text)
	}
	if err := createFile(file, text); err != nil {
		return err
	}
	if options.schema {
		if err := writeSchema(kind, filepath.Join(filepath.Dir(file), schemaName)); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(w, "Wrote %s. Edit it, then give it to `%s`.\n", file, next)
	return err
}

// writeSchema leaves a schema that is already there, since several files can share one.
func writeSchema(kind labfile.Kind, file string) error {
	schema, err := runner.Schema(kind)
	if err == nil {
		err = createFile(file, schema)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// createFile writes a new file, and never replaces one.
func createFile(name string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return problem.Input("%w", err).Try("Name a folder that you can write to.")
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return problem.Input("%s: %w", name, fs.ErrExist).Try("Name another file, or move this one away.")
	}
	if err != nil {
		return problem.Input("%w", err).Try("Name a folder that you can write to.")
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return problem.Env("%w", errors.Join(err, os.Remove(name)))
	}
	return nil
}
