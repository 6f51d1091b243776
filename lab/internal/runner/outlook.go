package runner

import (
	"fmt"
	"slices"
	"strings"
)

// outlook is what the steps that lie ahead mean for the one that is being taken.
type outlook struct{ ahead []Step }

// foreseen returns the later error step, if any, that accounts for a failure with this
// log. What is already under way may well fail before the step that expects it.
func (o *outlook) foreseen(log string) *Error {
	for _, step := range o.ahead {
		if awaitsFailure(step) && holds(log, step.Error) {
			return step.Error
		}
	}
	return nil
}

// errorAhead reports whether a later step expects an error that nothing between now and then would cause.
func (o *outlook) errorAhead() bool {
	for _, step := range o.ahead {
		if awaitsFailure(step) {
			return true
		}
		if step.Alters() {
			break
		}
	}
	return false
}

// whyNoCheckpoint returns "" unless a later step can make a job start again. A checkpoint before
// that would leave nothing to replay, and a pipeline that duplicates would pass.
func (o *outlook) whyNoCheckpoint() string {
	for i, step := range o.ahead {
		if disturbs(step, o.ahead[i+1:]) {
			return fmt.Sprintf("a checkpoint would change what the later %s step proves", step.Verb())
		}
	}
	return ""
}

// restartAhead reports whether later steps end the jobs, and then start one that has no savepoint.
func (o *outlook) restartAhead() bool {
	end := slices.IndexFunc(o.ahead, func(s Step) bool {
		return s.Cancel != nil || s.Savepoint != nil && s.Savepoint.Stop || s.Change != nil || s.Fault != nil
	})
	return end >= 0 && slices.ContainsFunc(o.ahead[end:], func(s Step) bool {
		return s.SQL != nil && s.SQL.From == "" && s.SQL.Service == "" || s.Submit != nil && s.Submit.From == ""
	})
}

func startsJob(s Step) bool { return s.SQL != nil && s.SQL.Service == "" || s.Submit != nil }

// disturbs reports whether a step can make a job start again. Later holds the steps after it.
func disturbs(step Step, later []Step) bool {
	return step.Alters() || awaitsFailure(step) || step.Cancel != nil && slices.ContainsFunc(later, startsJob)
}

// awaitsFailure reports whether a step expects an error of what is already under way.
func awaitsFailure(step Step) bool {
	return step.Error != nil && step.Error.SQL == nil && step.Error.Submit == nil
}

// holds reports whether a log has every text that an error step looks for.
func holds(log string, expected *Error) bool {
	return !slices.ContainsFunc(expected.Contains, func(text string) bool { return !strings.Contains(log, text) })
}
