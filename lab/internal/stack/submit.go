package stack

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/jobfiles"
	"flinklab/lab/internal/mask"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/workdir"
)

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
	if err := jobfiles.NoteJar(l.folder); err != nil {
		return err
	}
	if err := mask.For(l.Model).Learn(sqltext.ValuesInArguments(s.Args)); err != nil {
		return err
	}
	jobs, err := runProgram(ctx, l, s)
	for _, id := range jobs {
		if err == nil {
			err = l.Flink().AwaitRunning(ctx, id)
		}
	}
	return maskError(ctx, l, err)
}

func runProgram(ctx context.Context, l *Lab, s Submission) (jobs []string, err error) {
	c, err := newClient(l, workdir.File{Name: "job.jar", Source: s.Jar})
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
	hide := mask.Func(ctx, l.Model)
	var log strings.Builder
	stdout := &lineWriter{each: func(line string) error {
		id, submitted := strings.CutPrefix(strings.TrimSpace(line), "Job has been submitted with JobID ")
		if submitted {
			jobs = append(jobs, id)
			if s.Job != nil {
				s.Job(id)
			}
		}
		_, err := io.WriteString(cmp.Or(s.Stdout, io.Discard), hide(line))
		return err
	}}
	stderr := keepStart(&log)
	command.Stdout, command.Stderr = stdout, stderr
	status, err := l.Containers.Exec(ctx, spec.SQLClient, command)
	if err = errors.Join(err, stdout.Close(), stderr.Close()); err == nil && status != 0 {
		err = problem.Failure("the job's program failed: %s", flink.RootCause(log.String())).WithLog(log.String())
	}
	return jobs, err
}
