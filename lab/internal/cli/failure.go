package cli

import (
	"errors"
	"fmt"

	"flinklab/lab/internal/problem"
)

// exitStatus ends lab with that status and no message, because one has been shown already.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// showFailure shows an error with its explanation and next step, and returns its exit code.
func showFailure(env *environment, err error) int {
	if status, silent := errors.AsType[exitStatus](err); silent {
		return int(status)
	}
	p := problem.Of(err)
	fmt.Fprintf(env.stderr, "lab: %v\n", p)
	if env.unaided {
		showUnexplained(env.stderr, p.Log, env.trace)
	} else {
		showExplanation(env.stderr, p.Error(), p.Log, env.trace)
	}
	if p.Next != "" {
		fmt.Fprintln(env.stderr, p.Next)
	}
	return int(p.Kind)
}
