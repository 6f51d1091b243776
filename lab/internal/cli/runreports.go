package cli

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/report"
	"flinklab/lab/internal/runner"
)

// checkOutputs finds out before a long run that a report would be lost, or would replace a user's file.
func checkOutputs(f *runFlags, cases []runner.Case) error {
	if sameFile(f.junit, f.html) {
		return problem.Input("--junit and --html both name %s", f.junit).Try("Give each report a file of its own.")
	}
	return errors.Join(junitOutput.check(f.junit), htmlOutput.check(f.html), checkEvidence(f.options.Evidence, cases))
}

// checkEvidence refuses a scenario as the folder for evidence. `--evidence tests/*` would pass without running it.
func checkEvidence(folder string, cases []runner.Case) error {
	const next = "Put the name of a folder for the evidence right after --evidence."
	if folder == "" {
		return nil
	}
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return problem.Input("--evidence needs a folder, and %s is a file", folder).Try(next)
	}
	scenario := filepath.Join(folder, labfile.ScenarioFile)
	runs := slices.ContainsFunc(cases, func(c runner.Case) bool { return sameFile(c.Result.Path, scenario) })
	if _, err := os.Stat(scenario); err == nil && !runs && filepath.Clean(folder) != "." {
		return problem.Input("--evidence names the scenario %s, which would not run", folder).Try(next)
	}
	return nil
}

func writeReports(w io.Writer, f *runFlags, results []runner.Result) error {
	var err error
	if f.json {
		err = report.JSON(w, results)
	}
	return errors.Join(err, saveReport(f.junit, report.JUnit, results), saveReport(f.html, report.HTML, results))
}

func saveReport(name string, render func(io.Writer, []runner.Result) error, results []runner.Result) error {
	if name == "" {
		return nil
	}
	var content bytes.Buffer
	err := render(&content, results)
	if err == nil {
		err = os.WriteFile(name, content.Bytes(), 0o666)
	}
	if err != nil {
		return problem.Env("cannot write the report %s: %w", name, err)
	}
	return nil
}
