package runner

import (
	"context"
	"reflect"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/userfile"
)

// verb is what a step does. Each verb has a file of its own, verb_NAME.go, and a field and a line of help in Step.
// The decoder and the schema read those fields too.
type verb interface {
	// check reports the verb's problems while the file is loaded, and fills in its defaults.
	check(c *stepChecker)
	// subject follows the verb in the title of a step that has no name.
	// It quotes no SQL or command, because a secret that is cut short would escape masking.
	subject() string
	traits() traits
	inputs() inputs
	run(ctx context.Context, r *Attached) error
}

// traits tell the runner what to do around a step, and what the step means for earlier ones.
type traits struct {
	// alters says that the step can break or change the lab.
	alters bool
	// needsStartedJobs says that the step may write what a new job must read, so that job has to start first.
	needsStartedJobs bool
	// givesInput says that the step writes records or rows, or starts a job that does.
	givesInput bool
	// watched says that the step ends at once if a job fails or a service dies.
	watched bool
	// checksOutput says that the step waits for the jobs and compares their output. They are checked again after it.
	checksOutput bool
	// expectsError says that the step may match an exception that the error step just before it has matched.
	expectsError bool
	// awaitedError is set if the step expects an error from something that is already running.
	awaitedError *Error
	// startsJob says that the step may start a job, and fromSavepoint that this job starts from a savepoint.
	startsJob, fromSavepoint bool
	// endsJobs says that the step may end jobs, and cancelsJobs that it cancels all of them.
	endsJobs, cancelsJobs bool
	// within is how long the step may wait for the jobs, if it has a key for that.
	within time.Duration
}

// inputs are the things that a step names. They are read before the first step runs.
type inputs struct {
	statements []Statement
	// args are those of a job's main method.
	args   []string
	topics []string
	// secrets are those that are not in statements or args.
	secrets []string
	// jobSource is the Maven project that the step builds, if any.
	jobSource userfile.File
	// jars, unless nil, returns the jars that the step adds to a lab.
	jars func(spec.Lab) ([]string, error)
}

// verbs returns the verbs that are set. Loading refuses a step unless there is exactly one.
func (s Step) verbs() (set []verb) {
	for _, field := range reflect.ValueOf(s).Fields() {
		if field.Kind() == reflect.Pointer && !field.IsNil() {
			set = append(set, field.Interface().(verb))
		}
	}
	return set
}

func (s Step) verb() verb {
	if set := s.verbs(); len(set) > 0 {
		return set[0]
	}
	return noVerb{}
}

// noVerb is the verb of an empty step, which only Go code can make.
type noVerb struct{}

func (noVerb) check(*stepChecker) {}
func (noVerb) subject() string    { return "" }
func (noVerb) traits() traits     { return traits{} }
func (noVerb) inputs() inputs     { return inputs{} }

func (noVerb) run(context.Context, *Attached) error { return problem.Input("the step has no verb") }
