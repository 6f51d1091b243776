package stack

import (
	"context"
	"slices"
	"strings"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

// whyLines is how much of a service's log is searched for the reason that it failed.
const whyLines = 300

// Alive fails, with the log that says why, if a service other than the excepted ones has exited.
func (l *Lab) Alive(ctx context.Context, except ...string) error {
	containers, err := l.containers(ctx)
	if err != nil {
		return err
	}
	if len(containers) == 0 {
		return l.notRunning()
	}
	for _, container := range containers {
		if service := serviceOf(container); hasExited(container) && !slices.Contains(except, service) && slices.Contains(l.Services(), service) {
			return l.whyExited(ctx, container)
		}
	}
	return nil
}

// kafkaAlive fails, as Alive does, if the KDC or every broker has exited.
func (l *Lab) kafkaAlive(ctx context.Context) error {
	containers, err := l.containers(ctx)
	brokers := l.Spec.Kafka.Brokers
	for _, container := range containers {
		if hasExited(container) && l.isBroker(container) {
			brokers--
		}
		if hasExited(container) && serviceOf(container) == spec.KDC || brokers == 0 {
			return l.whyExited(ctx, container)
		}
	}
	return err
}

func hasExited(container engine.Container) bool {
	return container.State == "exited" || container.State == "dead"
}

func (l *Lab) whyExited(ctx context.Context, container engine.Container) error {
	service := serviceOf(container)
	details, err := l.host.Engine.Inspect(ctx, container.ID)
	if err != nil {
		return err
	}
	if details.OOMKilled {
		return problem.Env("%s was killed because Docker ran out of memory", service).
			Try("Give Docker more memory, or take down other labs; `lab doctor` says how much is needed.")
	}
	return problem.Failure("%s exited with status %d", service, details.ExitCode).WithLog(l.lastLines(ctx, service)).
		Try("See `lab logs %s --name %s`; `lab restart --name %[2]s` starts it again.", service, l.Name)
}

func (l *Lab) lastLines(ctx context.Context, service string) string {
	var log strings.Builder
	_ = l.Logs(ctx, []string{service}, engine.LogOptions{Tail: whyLines}, &log) // the failure matters more than its log
	return log.String()
}
