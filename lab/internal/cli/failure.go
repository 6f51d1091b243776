package cli

import (
	"fmt"

	"flinklab/lab/internal/problem"
)

// fail shows an error with its next step, and returns its exit code.
func (a *app) fail(err error) int {
	p := problem.Of(err)
	fmt.Fprintf(a.stderr, "lab: %v\n", p)
	if p.Log != "" {
		fmt.Fprintln(a.stderr, p.Log)
	}
	if p.Next != "" {
		fmt.Fprintln(a.stderr, p.Next)
	}
	return int(p.Kind)
}
