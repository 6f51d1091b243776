package workshop

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/yamldoc"
)

// checkSteps runs a check's steps, after creating the attendee's tables.
func (c checker) checkSteps(ctx context.Context, check *Check) error {
	var steps []runner.Step
	for _, name := range check.Tables {
		statements, err := readDefinitions(c.folder, name)
		if err != nil {
			return err
		}
		steps = append(steps, runner.Step{SQL: &runner.SQL{Script: runner.Script{Statements: statements}}})
	}
	results, err := runSteps(ctx, c.host, c.lab, append(steps, check.Steps...))
	// The step's own failure leaves out its line in workshop.yaml, which means nothing to the attendee.
	for _, result := range results {
		switch {
		case result.Failure == nil:
		case result.Verb == "exec" && result.Output != "":
			return errors.New(strings.TrimSpace(result.Output))
		default:
			return result.Failure.Err()
		}
	}
	return err
}

// readDefinitions returns those statements of an attendee's file that define something and start nothing.
func readDefinitions(folder, name string) ([]runner.Statement, error) {
	file, err := os.OpenInRoot(folder, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s in %s", name, folder)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	statements, err := stack.ReadScript(name, file)
	if err != nil {
		return nil, err
	}
	var definitions []runner.Statement
	for _, statement := range statements {
		if onlyDefines(sqltext.Parse(statement.Text)) {
			at := yamldoc.Position{File: name, Line: statement.Line}
			definitions = append(definitions, runner.Statement{Text: statement.Text, At: at})
		}
	}
	if len(definitions) == 0 {
		return nil, fmt.Errorf("%s creates no table", name)
	}
	return definitions, nil
}

// onlyDefines reports whether a statement is one that a check's queries may need, and starts no job.
func onlyDefines(statement sqltext.Parsed) bool {
	switch statement.Keyword {
	case "CREATE":
		return slices.Contains([]string{"TABLE", "VIEW", "FUNCTION"}, statement.Object.Type) && !statement.StartsJob()
	case "ALTER":
		return statement.Object.Type == "TABLE"
	case "ADD":
		return statement.Object.Type == "JAR"
	case "SET":
		return len(statement.Options) > 0 && strings.HasPrefix(statement.Options[0].Key, "table.")
	}
	return false
}
