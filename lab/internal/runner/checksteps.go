package runner

import (
	"strings"
	"time"

	"flinklab/lab/internal/labfile"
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
		c.Report(step, problem.Input("a step has one verb, and this has %s", strings.Join(verbs, " and ")).Try("Start each with its own \"- \"."))
	}
	ifSet(step.SQL, c.sql)
	ifSet(step.Query, c.query)
	ifSet(step.Produce, c.produce)
	ifSet(step.Expect, c.expect)
	ifSet(step.Submit, c.submit)
	ifSet(step.Checkpoint, func(checkpoint *Checkpoint) { c.within(&checkpoint.Within) })
	ifSet(step.Savepoint, c.savepoint)
	ifSet(step.Error, c.error)
	ifSet(step.Exec, func(exec *Exec) { c.service(&exec.Service) })
	ifSet(step.Change, c.change)
	ifSet(step.Fault, c.fault)
	ifSet(step.ACL, c.acl)
}

func ifSet[T any](verb *T, check func(*T)) {
	if verb != nil {
		check(verb)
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

func (c *stepChecker) submit(submit *Submit) {
	c.OneOf(submit, "submit", "jar", "source")
	c.from(&submit.From)
	if submit.Source.Found() {
		if err := submit.Source.Has("pom.xml"); err != nil {
			c.Report(&submit.Source, problem.Input("%s is not a Maven project: %w", submit.Source, err))
		}
	}
}

func (c *stepChecker) savepoint(savepoint *Savepoint) {
	c.Report(&savepoint.Name, spec.NameRule{What: "a savepoint's name", Marks: "._-", Most: 64}.Check(savepoint.Name))
	c.savepoints = append(c.savepoints, savepoint.Name)
}

func (c *stepChecker) from(name *string) {
	if *name != "" && len(c.savepoints) == 0 {
		c.Report(name, problem.Input("no earlier step takes the savepoint %q", yamldoc.Clip(*name)).Try("Add a savepoint step of that name."))
	} else if *name != "" {
		c.Pick(name, "savepoint", c.savepoints)
	}
}

func (c *stepChecker) error(expected *Error) {
	if len(expected.Contains) == 0 {
		c.Report(&expected.Contains, problem.Input("error needs a text to look for"))
	}
	if expected.SQL != nil && expected.Submit != nil {
		c.OneOf(expected, "error", "sql", "submit")
	}
	ifSet(expected.SQL, c.sql)
	ifSet(expected.Submit, c.submit)
	if expected.Service != "" {
		c.service(&expected.Service)
	}
	c.within(&expected.Within)
}

func (c *stepChecker) service(name *string) { c.Pick(name, "service", c.model.Usable().Names()) }

func (c *stepChecker) fault(fault *Fault) {
	c.OneOf(fault, "fault", "kill", "start", "restart", "pause", "resume", "cut", "reconnect", "rotateKey")
	for _, name := range []*string{&fault.Kill, &fault.Start, &fault.Restart, &fault.Pause, &fault.Resume, &fault.Cut, &fault.Reconnect} {
		if *name != "" {
			c.Pick(name, "service", append(c.model.Usable().Names(), JobsTaskmanager))
		}
	}
	switch {
	case fault.RotateKey == "" && fault.UpdateKeytab:
		c.Report(&fault.UpdateKeytab, problem.Input("updateKeytab goes with rotateKey"))
	case fault.RotateKey == "":
	case !c.model.NeedKerberos():
		c.Report(&fault.RotateKey, problem.Input("rotateKey needs a KDC, and this lab has none").Try("Use the preset kerberos or kerberos-ssl."))
	default:
		c.Report(&fault.RotateKey, spec.NameRule{What: "a principal", Marks: "._-/@", First: "_", Most: 256}.Check(fault.RotateKey))
	}
}

func (c *stepChecker) acl(change *ACLChange) {
	if len(change.Grant)+len(change.Revoke) == 0 {
		c.Report(change, problem.Input("acl needs grant or revoke"))
	}
	if c.lab.Security.ACLs == nil {
		c.Report(change, problem.Input("this lab has no authorizer, so ACLs would change nothing").
			Try("Give the lab security.acls. An empty list turns the authorizer on and allows nothing."))
	}
	labfile.CheckACLs(c.Document, c.lab, change.Grant)
	labfile.CheckACLs(c.Document, c.lab, change.Revoke)
}
