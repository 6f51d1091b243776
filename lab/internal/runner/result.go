// Package runner takes a scenario's steps in a lab, and tells what happened as plain data.
package runner

import (
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/yamldoc"
)

// Status is the outcome of a scenario or a step.
type Status string

// The outcomes. A step is skipped after a failed one, and a scenario is
// impossible if its versions cannot work together.
const (
	Passed     Status = "passed"
	Failed     Status = "failed"
	Skipped    Status = "skipped"
	Impossible Status = "impossible"
)

// Result is one run of one scenario. All its text has its secrets masked.
type Result struct {
	// Scenario is the scenario's id, and Path its file.
	Scenario string        `json:"scenario"`
	Title    string        `json:"title,omitempty"`
	Path     string        `json:"path,omitempty"`
	Reads    []string      `json:"reads,omitempty"`
	Lab      Lab           `json:"lab"`
	Status   Status        `json:"status"`
	Start    time.Time     `json:"start"`
	Duration time.Duration `json:"durationNanos"`
	// Steps begins with the verb "up" and ends with the verb "end", the final check.
	Steps []StepResult `json:"steps"`
	// Failure is that of the failed step, or the reason why no step ran.
	Failure *Failure `json:"failure,omitempty"`
	// Evidence is the folder of evidence that a failure left.
	Evidence string `json:"evidence,omitempty"`
}

// Lab describes the lab that a scenario ran in.
type Lab struct {
	Name      string    `json:"name,omitempty"`
	Preset    string    `json:"preset,omitempty"`
	Flink     string    `json:"flink"`
	Kafka     string    `json:"kafka"`
	Connector string    `json:"connector,omitempty"`
	Protocol  string    `json:"protocol,omitempty"`
	Mechanism string    `json:"mechanism,omitempty"`
	Services  []Service `json:"services,omitempty"`
	Topics    []string  `json:"topics,omitempty"`
	// Kept is true if the lab is still up.
	Kept bool `json:"kept,omitempty"`
}

// Service is one container of a lab.
type Service struct {
	Name string `json:"name"`
	// Kind is flink, kafka, zookeeper, kdc, a shipped server such as postgres, or own.
	Kind    string `json:"kind"`
	Version string `json:"version,omitempty"`
}

// StepResult is what happened in one step.
type StepResult struct {
	Verb string `json:"verb"`
	// Title is the step's name, or else a few words about what it does.
	Title    string           `json:"title"`
	Note     string           `json:"note,omitempty"`
	At       yamldoc.Position `json:"at,omitzero"`
	Status   Status           `json:"status"`
	Start    time.Time        `json:"start,omitzero"`
	Duration time.Duration    `json:"durationNanos"`
	// Notes are remarks on what the step proved, such as "12 records were replayed".
	Notes []string `json:"notes,omitempty"`
	// SQL holds the statements that were sent, with ${kafka} expanded and no final semicolon.
	SQL []string `json:"sql,omitempty"`
	// Output is the start of what a command, a job's main method or a statement printed.
	Output string `json:"output,omitempty"`
	// Seen is the error that an error step expected and found.
	Seen    *SeenError `json:"seen,omitempty"`
	Failure *Failure   `json:"failure,omitempty"`

	// secrets are those of all the steps that this one is taken with.
	secrets *sqltext.Secrets
}

// SeenError is an error as a user would come across it.
type SeenError struct {
	// Service is the one that threw or logged it: sql-client for a statement or a main method.
	Service string `json:"service"`
	// Source is statement, submit, job or log.
	Source string `json:"source"`
	// Message is the root cause on one line, or the line of the log that matched.
	Message string `json:"message"`
	// Log is the whole stack trace, or the part of the log around the match.
	Log string `json:"log"`
}

// Failure is why a step failed.
type Failure struct {
	// Kind is also the exit code.
	Kind    problem.Kind `json:"exitCode"`
	Message string       `json:"message"`
	// Diff is how the records or rows differ from the expected ones, in lines.
	Diff string `json:"diff,omitempty"`
	// Log is the stack trace or log excerpt behind the failure.
	Log  string `json:"log,omitempty"`
	Next string `json:"next,omitempty"`
}

// Err returns the failure as an error, with its diff after the message. A nil Failure gives nil.
func (f *Failure) Err() error {
	if f == nil {
		return nil
	}
	message := f.Message
	if f.Diff != "" {
		message += "\n" + f.Diff
	}
	p := problem.Failure("%s", message).WithLog(f.Log)
	p.Kind, p.Next = f.Kind, f.Next
	return p
}
