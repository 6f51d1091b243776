package runner

import (
	"cmp"
	"context"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/userfile"
)

// Submit runs a Java job from a jar, or from the source of a Maven project.
type Submit struct {
	Jar    userfile.File `yaml:"jar,omitempty" spec:"short"`
	Source userfile.File `yaml:"source,omitempty" spec:"folder"`
	Class  string        `yaml:"class,omitempty"`
	Args   []string      `yaml:"args,omitempty" spec:"secret"`
	Prints []string      `yaml:"prints,omitempty"`
	From   string        `yaml:"from,omitempty"`
}

// Help describes each key.
func (Submit) Help() map[string]string {
	return map[string]string{
		"jar":    "The job's jar.",
		"source": "The folder of a Maven project that builds the jar.",
		"class":  "The main class, if the jar names none.",
		"args":   "The job's arguments. ${kafka} stands for the table options that reach the lab's Kafka.",
		"prints": "Texts that the main method must print.",
		"from":   "The savepoint, by name, that the job starts from.",
	}
}

func (s *Submit) check(c *stepChecker) {
	c.OneOf(s, "submit", "jar", "source")
	c.from(&s.From)
	if s.Source.Found() {
		if err := s.Source.Has("pom.xml"); err != nil {
			c.Report(&s.Source, problem.Input("%s is not a Maven project: %w", s.Source, err))
		}
	}
}

func (s *Submit) subject() string { return cmp.Or(s.Jar.Name, s.Source.Name) }

func (s *Submit) traits() traits {
	return traits{needsStartedJobs: true, givesInput: true, watched: true, startsJob: true, fromSavepoint: s.From != ""}
}

func (s *Submit) inputs() inputs { return inputs{args: s.Args, jobSource: s.Source} }

func (s *Submit) run(ctx context.Context, r *Attached) error {
	submission, err := s.prepare(ctx, r)
	if err != nil {
		return err
	}
	return r.step.runProgram(ctx, s.Prints, func(ctx context.Context, out *printed) error {
		submission.Stdout = out
		return r.lab.Submit(ctx, submission)
	})
}

// prepare builds the job if it is given as source.
func (s *Submit) prepare(ctx context.Context, r *Attached) (job stack.Submission, err error) {
	job = stack.Submission{Jar: s.Jar.Path, Class: s.Class, Job: func(id string) { r.jobs.adopt(ctx, id, nil) }}
	if job.Savepoint, err = r.savepoints.location(s.From); err != nil {
		return job, err
	}
	job.Args = r.lab.Model.Services.ExpandArgs(s.Args)
	if s.Source.IsZero() {
		return job, nil
	}
	source, err := s.Source.FS()
	if err == nil {
		job.Jar, err = r.lab.BuildJob(ctx, source)
	}
	return job, err
}
