package cli

import "io"

// environment is what every command shares. Results go to stdout, and all else to stderr.
type environment struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	progress       *progressView
	// trace shows the stack trace behind a failure as well as its explanation.
	trace bool
	// unaided hides a failure's known cause, because the lab is an exercise in finding it.
	unaided bool
	// started is false while cobra is still checking the flags and arguments.
	started bool
}
