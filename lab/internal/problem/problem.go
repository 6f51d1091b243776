// Package problem is the one way to report an error that a user can act on:
// what went wrong, whose side it is on, and the next step.
package problem

import (
	"cmp"
	"errors"
	"fmt"
	"syscall"
)

// Kind says whose side a problem is on. Its value is the exit code.
type Kind int

// The kinds of problem. An error that is no Problem counts as Failed.
const (
	Failed      Kind = 1 // a check or a statement failed
	BadInput    Kind = 2 // a file, flag or name is wrong
	Environment Kind = 3 // the engine, the network or the host
)

// Problem is an error with a kind and, where one is known, a next step.
type Problem struct {
	Kind Kind
	// Next tells the user what to do, as a sentence.
	Next string
	// Log is the stack trace or log excerpt behind the problem. It is
	// explained to the user, and shown whole only on request.
	Log   string
	cause error
}

// Failure reports a failed check or statement. It formats as fmt.Errorf does.
func Failure(format string, args ...any) *Problem {
	return &Problem{Kind: Failed, cause: fmt.Errorf(format, args...)}
}

// Input reports bad input. It formats as fmt.Errorf does.
func Input(format string, args ...any) *Problem {
	return &Problem{Kind: BadInput, cause: fmt.Errorf(format, args...)}
}

// Env reports a fault of the environment. It formats as fmt.Errorf does.
func Env(format string, args ...any) *Problem {
	return &Problem{Kind: Environment, cause: fmt.Errorf(format, args...)}
}

// Try sets the next step.
func (p *Problem) Try(format string, args ...any) *Problem {
	p.Next = fmt.Sprintf(format, args...)
	return p
}

// WithLog attaches the stack trace or log excerpt behind the problem.
func (p *Problem) WithLog(log string) *Problem {
	p.Log = log
	return p
}

func (p *Problem) Error() string { return p.cause.Error() }

func (p *Problem) Unwrap() error { return p.cause }

// Of describes any error as a Problem. The outermost Problem in err's chain
// gives the kind; the next step and the log come from the first that has one.
// A full disk always has the kind Environment.
func Of(err error) *Problem {
	whole := &Problem{Kind: Failed, cause: err}
	var p *Problem
	for outermost := true; errors.As(err, &p); outermost = false {
		if outermost {
			whole.Kind = p.Kind
		}
		if whole.Next == "" {
			whole.Next = p.Next
		}
		if whole.Log == "" {
			whole.Log = p.Log
		}
		err = p.cause
	}
	if errors.Is(whole, syscall.ENOSPC) {
		whole.Kind = Environment
		whole.Next = cmp.Or(whole.Next, "Free some disk space, then run the command again.")
	}
	return whole
}
