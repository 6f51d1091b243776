package runner

import (
	"fmt"
	"slices"
)

// laterSteps holds the steps after the one that is running, and says what they mean for it.
type laterSteps struct{ steps []Step }

// expectedError returns the later error step, if any, that accounts for a failure with this log.
// Something that is already running may well fail before the step that expects it.
func (l *laterSteps) expectedError(log string) *Error {
	for _, step := range l.steps {
		if awaited := step.verb().traits().awaitedError; awaited != nil && awaited.isIn(log) {
			return awaited
		}
	}
	return nil
}

// errorAhead reports whether a later step expects an error that nothing between now and then would cause.
func (l *laterSteps) errorAhead() bool {
	for _, step := range l.steps {
		is := step.verb().traits()
		if is.awaitedError != nil {
			return true
		}
		if is.alters {
			break
		}
	}
	return false
}

// whyNoCheckpoint returns "" unless a later step can make a job start again. A checkpoint before
// that would leave nothing to replay, and a pipeline that duplicates would pass.
func (l *laterSteps) whyNoCheckpoint() string {
	for i, step := range l.steps {
		if mayRestartJobs(step, l.steps[i+1:]) {
			return fmt.Sprintf("a checkpoint would change what the later %s step proves", step.Verb())
		}
	}
	return ""
}

// restartAhead reports whether later steps end the jobs, and then start one that has no savepoint.
func (l *laterSteps) restartAhead() bool {
	end := slices.IndexFunc(l.steps, func(s Step) bool { return s.verb().traits().endsJobs })
	return end >= 0 && slices.ContainsFunc(l.steps[end:], func(s Step) bool {
		is := s.verb().traits()
		return is.startsJob && !is.fromSavepoint
	})
}

// mayRestartJobs reports whether a step can make a job start again. Later holds the steps after it.
func mayRestartJobs(step Step, later []Step) bool {
	is := step.verb().traits()
	startsJob := func(s Step) bool { return s.verb().traits().startsJob }
	return is.alters || is.awaitedError != nil || is.cancelsJobs && slices.ContainsFunc(later, startsJob)
}
