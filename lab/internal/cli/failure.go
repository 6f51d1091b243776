package cli

import (
	"errors"
	"fmt"

	"flinklab/lab/internal/problem"
)

// exitStatus ends lab with that status and no message, because one has been shown already.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// fail shows an error with its explanation and next step, and returns its exit code.
func (a *app) fail(err error) int {
	if status, silent := errors.AsType[exitStatus](err); silent {
		return int(status)
	}
	p := problem.Of(err)
	fmt.Fprintf(a.stderr, "lab: %v\n", p)
	if a.unaided {
		a.showUnexplained(a.stderr, p.Log)
	} else {
		a.showExplanation(a.stderr, p.Error(), p.Log)
	}
	if p.Next != "" {
		fmt.Fprintln(a.stderr, p.Next)
	}
	return int(p.Kind)
}
