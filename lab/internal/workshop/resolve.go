package workshop

import (
	"slices"
	"time"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/yamldoc"
)

// maxTopicRecords bounds a topic check, which compares each of its records with each of the topic's.
const maxTopicRecords = 50

// The default timeouts of a check's steps. They are short, because an attendee is waiting.
const (
	expectWithin = 3 * time.Second
	queryWithin  = 20 * time.Second
)

// resolve checks a lesson. Inherited is the lab after the lesson before, and the result is the lab after this one.
func (l *Lesson) resolve(document *yamldoc.Document, inherited *spec.Lab) *spec.Lab {
	if l.Lab == nil {
		l.Lab = inherited
	} else {
		labfile.ResolveIn(document, l.Lab, labfile.Overrides{})
	}
	solved := l.Lab
	if l.Solution.Lab != nil {
		solved = l.Solution.Lab
		labfile.ResolveIn(document, solved, labfile.Overrides{})
	}
	runner.CheckSteps(document, *l.Lab, l.Setup)
	runner.CheckSteps(document, *l.Lab, l.Jobs)
	runner.CheckSteps(document, *l.Lab, l.Shows)
	runner.CheckSteps(document, *solved, l.Solution.Steps)
	if len(l.Checks) == 0 {
		document.Report(&l.Checks, problem.Input("the lesson has no checks"))
	}
	for i := range l.Checks {
		l.Checks[i].resolve(document, *solved)
	}
	return solved
}

func (c *Check) resolve(document *yamldoc.Document, lab spec.Lab) {
	kinds := 0
	for _, isSet := range []bool{c.Topic != nil, c.Job != nil, len(c.Steps) > 0} {
		if isSet {
			kinds++
		}
	}
	if kinds != 1 {
		document.Report(c, problem.Input("a check needs exactly one of: topic, job, steps"))
	}
	if c.Topic != nil {
		document.Report(&c.Topic.Name, spec.CheckTopic(c.Topic.Name))
		if len(c.Topic.Has) == 0 {
			document.Report(&c.Topic.Has, problem.Input("has needs a record, or an empty topic would pass"))
		}
		if len(c.Topic.Has)+len(c.Topic.Lacks) > maxTopicRecords {
			tooMany := problem.Input("a topic check looks for at most %d records", maxTopicRecords)
			document.Report(&c.Topic.Has, tooMany.Try("Use an expect step for more."))
		}
	}
	for i, name := range c.Tables {
		document.Report(&c.Tables[i], checkWorkName(name))
	}
	for i := range c.Steps {
		document.Report(&c.Steps[i], prepareCheckStep(&c.Steps[i]))
	}
	runner.CheckSteps(document, lab, c.Steps)
	for _, step := range c.Steps {
		if step.Query == nil {
			continue
		}
		// A query's line in workshop.yaml would only puzzle the attendee whose table fails it.
		for i := range step.Query.SQL.Statements {
			step.Query.SQL.Statements[i].At = yamldoc.Position{}
		}
	}
}

// prepareCheckStep shortens a step's default wait, and refuses a verb that would change the attendee's lab.
func prepareCheckStep(step *runner.Step) error {
	switch {
	case step.Expect != nil && step.Expect.Within == 0:
		step.Expect.Within = expectWithin
	case step.Query != nil && step.Query.Within == 0:
		step.Query.Within = queryWithin
	case !slices.Contains([]string{"", "query", "expect", "exec"}, step.Verb()):
		return problem.Input("a check only looks, so it cannot have the verb %s", step.Verb()).
			Try("Use query, expect or exec.")
	}
	return nil
}
