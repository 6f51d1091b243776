package runner

import (
	"strings"
	"time"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/services"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/yamldoc"
)

// stepChecker checks steps against the lab that they run in, and completes them.
type stepChecker struct {
	*yamldoc.Document
	lab   spec.Lab
	model model.Services
	// savepoints are the names that earlier steps have given.
	savepoints []string
}

// CheckSteps checks steps of the document against a resolved lab, reads and splits their
// SQL, and fills in their defaults. The lists are taken to run one after another.
func CheckSteps(d *yamldoc.Document, lab spec.Lab, lists ...[]Step) {
	c := &stepChecker{Document: d, lab: lab, model: services.Of(lab)}
	for _, steps := range lists {
		for i := range steps {
			c.step(&steps[i])
		}
	}
}

func (c *stepChecker) step(step *Step) {
	switch verbs := yamldoc.SetKeys(step, "name", "note"); {
	case len(verbs) == 0:
		c.Report(step, problem.Input("the step has no verb").Try("Give it one, such as sql, produce or expect."))
	case len(verbs) > 1:
		c.Report(step, problem.Input("a step has one verb, and this has %s", strings.Join(verbs, " and ")).
			Try("Start each with its own \"- \"."))
	}
	for _, v := range step.verbs() {
		v.check(c)
	}
}

func (c *stepChecker) within(target *time.Duration) {
	if *target == 0 && c.Given(target) {
		c.Report(target, problem.Input("within must be longer than 0"))
	}
	if *target == 0 {
		*target = DefaultWithin
	}
}

func (c *stepChecker) settle(target *time.Duration) {
	if *target == 0 && !c.Given(target) {
		*target = DefaultSettle
	}
}

func (c *stepChecker) from(name *string) {
	if *name != "" && len(c.savepoints) == 0 {
		c.Report(name, problem.Input("no earlier step takes the savepoint %q", yamldoc.Clip(*name)).
			Try("Add a savepoint step of that name."))
	} else if *name != "" {
		c.Pick(name, "savepoint", c.savepoints)
	}
}

func (c *stepChecker) service(name *string) { c.Pick(name, "service", c.model.Usable().Names()) }
