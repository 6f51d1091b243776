package kafka

import (
	"context"
	"errors"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/wait"
)

// retryTimeout is longer than a broker takes to restart.
const retryTimeout = 60 * time.Second

// responseError is an error code from a broker. It unwraps to a kafkago.Error.
type responseError struct {
	code    kafkago.Error
	message string
}

func (r responseError) Error() string {
	if r.message != "" {
		return r.message
	}
	return r.code.Error()
}

func (r responseError) Unwrap() error { return r.code }

// brokerError turns a response's error code, and its message if it has one, into an error.
func brokerError(code int16, message string) error {
	if code == 0 {
		return nil
	}
	return responseError{code: kafkago.Error(code), message: message}
}

// retry repeats attempt until it succeeds, fails with an error that is not retriable, or times out.
func retry(ctx context.Context, what string, attempt func(context.Context) error) error {
	err := wait.For(ctx, what, retryTimeout, func(ctx context.Context) error {
		err := attempt(ctx)
		if err != nil && !isRetriable(err) {
			return wait.Stop(err)
		}
		return err
	})
	if _, late := errors.AsType[*wait.Timeout](err); late {
		return problem.Env("%w", err).Try("See whether the brokers run, with `lab status` and `lab logs kafka1`.")
	}
	return err
}

func isRetriable(err error) bool {
	if _, final := errors.AsType[*problem.Problem](err); final || errors.Is(err, ErrLoginRefused) {
		return false
	}
	if code, ok := errors.AsType[kafkago.Error](err); ok {
		return code.Temporary() || code == kafkago.BrokerNotAvailable || code == kafkago.ReplicaNotAvailable
	}
	return true
}
