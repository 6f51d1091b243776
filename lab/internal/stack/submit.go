package stack

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/workdir"
)

// maxClientLog bounds how much of what a job's program writes to stderr is kept to explain a failure.
const maxClientLog = 1 << 20

// Submission is a Flink job to run.
type Submission struct {
	// Jar is a path on the host.
	Jar string
	// Class is the main class, unless the jar's manifest names it.
	Class string
	// Savepoint is a location in the containers to start from.
	Savepoint string
	Args      []string
	// Stdout receives what the program prints, masked.
	Stdout io.Writer
	// Job, if set, is told the id of each job as soon as it is submitted.
	Job func(id string)
}

// Submit runs a jar's program in sql-client, as `flink run --detached` does.
// It returns when the program has ended and its jobs run or have finished.
func (l *Lab) Submit(ctx context.Context, s Submission) error {
	archive, err := zip.OpenReader(s.Jar)
	if err != nil {
		return problem.Input("%s is not a jar: %w", s.Jar, err).Try("Name a job's jar, or a folder with a pom.xml.")
	}
	_ = archive.Close()
	if err := noteJar(l.folder); err != nil {
		return err
	}
	if err := memoryOf(l).learn(sqltext.ValuesInArguments(s.Args)); err != nil {
		return err
	}
	jobs, err := l.runProgram(ctx, s)
	for _, id := range jobs {
		if err == nil {
			err = l.Flink().AwaitRunning(ctx, id)
		}
	}
	return maskErrorFor(ctx, l, err)
}

func (l *Lab) runProgram(ctx context.Context, s Submission) (jobs []string, err error) {
	c, err := l.newClient(workdir.File{Name: "job.jar", Source: s.Jar})
	if err != nil {
		return nil, err
	}
	defer func() { c.close(ctx, ctx.Err() == nil) }()
	args := []string{"flink", "run", "--detached"}
	if s.Class != "" {
		args = append(args, "--class", s.Class)
	}
	if s.Savepoint != "" {
		args = append(args, "--fromSavepoint", s.Savepoint)
	}
	command := c.command(append(append(args, c.inContainer+"/job.jar"), s.Args...)...)
	mask := maskerFor(ctx, l)
	var log strings.Builder
	stdout := &lineWriter{each: func(line string) error {
		if id, submitted := strings.CutPrefix(strings.TrimSpace(line), "Job has been submitted with JobID "); submitted {
			if jobs = append(jobs, id); s.Job != nil {
				s.Job(id)
			}
		}
		_, err := io.WriteString(cmp.Or(s.Stdout, io.Discard), mask(line))
		return err
	}}
	stderr := &lineWriter{each: func(line string) error {
		if log.Len() < maxClientLog {
			log.WriteString(line)
		}
		return nil
	}}
	command.Stdout, command.Stderr = stdout, stderr
	status, err := l.Exec(ctx, spec.SQLClient, command)
	if err = errors.Join(err, stdout.Close(), stderr.Close()); err == nil && status != 0 {
		err = problem.Failure("the job's program failed: %s", flink.RootCause(log.String())).WithLog(log.String())
	}
	return jobs, err
}
