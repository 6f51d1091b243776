package runner

import (
	"context"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/sqltext"
)

// Exec runs a shell command in a service, which must succeed.
type Exec struct {
	Service string   `yaml:"service" spec:"required"`
	Run     string   `yaml:"run" spec:"required"`
	Prints  []string `yaml:"prints,omitempty"`
}

// Help describes each key.
func (Exec) Help() map[string]string {
	return map[string]string{
		"service": "The service to run it in.",
		"run":     "The command, for the service's shell.",
		"prints":  "Texts that the command must print.",
	}
}

func (e *Exec) check(c *stepChecker) { c.service(&e.Service) }

func (e *Exec) subject() string { return "in " + e.Service }

func (*Exec) traits() traits { return traits{alters: true, needsStartedJobs: true} }

func (e *Exec) inputs() inputs { return inputs{secrets: sqltext.ValuesIn(e.Run)} }

func (e *Exec) run(ctx context.Context, r *Attached) error {
	r.waits.executed = true
	// A command may stop a job on purpose.
	defer r.jobs.noteEnded(ctx, flink.Canceled, flink.Cancelling)
	return r.step.runProgram(ctx, e.Prints, func(ctx context.Context, out *printed) error {
		shell := r.lab.Model.Services.Find(e.Service).Shell()
		command := runtime.Command{Args: []string{shell, "-c", e.Run}, Stdout: out, Stderr: out}
		status, err := r.lab.Containers.Exec(ctx, e.Service, command)
		if err == nil && status != 0 {
			return problem.Failure("the command exited with status %d", status)
		}
		return err
	})
}
