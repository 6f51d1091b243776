package stack

import (
	"context"
	"errors"
	"fmt"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/wait"
)

const (
	// startLimit allows for a whole class starting labs on one server.
	startLimit = 4 * time.Minute
	watchEvery = 400 * time.Millisecond
)

// probe is one thing that must answer for a lab to be usable.
type probe struct {
	what string
	// service is whose log says why it does not.
	service string
	check   func(context.Context) error
	// then, if set, runs once it does.
	then func(context.Context, *kafka.Client) error
}

func (l *Lab) probes(client *kafka.Client, afterKafka func(context.Context, *kafka.Client) error) []probe {
	cluster, gateway := l.Flink(), l.gateway()
	return []probe{
		{what: "the SQL gateway", service: spec.SQLClient, check: gateway.Ping, then: l.warmUp},
		{what: "Kafka", service: l.Spec.Brokers()[0], then: afterKafka, check: func(ctx context.Context) error {
			count, err := client.Brokers(ctx)
			if errors.Is(err, kafka.ErrLoginRefused) {
				return wait.Stop(err)
			}
			return expectCount("brokers", count, l.Spec.Kafka.Brokers, err)
		}},
		{what: "Flink", service: l.Spec.Taskmanagers()[0], check: func(ctx context.Context) error {
			if err := l.checkDeparted(ctx); err != nil {
				return err
			}
			count, err := cluster.Taskmanagers(ctx)
			return expectCount("taskmanagers", count, l.Spec.Flink.Taskmanagers, err)
		}},
	}
}

// warmUp has the gateway load its planner while Kafka and Flink are still starting,
// rather than later with one processor idle. Nothing waits for it or depends on it.
func (l *Lab) warmUp(ctx context.Context, _ *kafka.Client) error {
	if l.Stock() {
		return nil
	}
	go func(ctx context.Context) {
		if session, err := l.gateway().Open(ctx); err == nil {
			_, _ = session.Execute(ctx, "EXPLAIN SELECT UPPER(s), n + 1 FROM (VALUES ('a', 1), ('b', 2)) t (s, n) WHERE n > 1", flink.Output{})
			_ = session.Close(ctx)
		}
	}(context.WithoutCancel(ctx))
	return nil
}

func expectCount(what string, count, wanted int, err error) error {
	if err == nil && count < wanted {
		return fmt.Errorf("%d of %d %s have joined", count, wanted, what)
	}
	return err
}

// Ready waits until a statement would work. A service that has died ends the wait at once.
func (l *Lab) Ready(ctx context.Context) error { return l.await(ctx, nil) }

func (l *Lab) await(ctx context.Context, afterKafka func(context.Context, *kafka.Client) error) error {
	client, err := l.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() { stop(wait.Watch(ctx, watchEvery, func(ctx context.Context) error { return l.Alive(ctx) })) }()
	// One at a time, because each attempt takes processor time from the services.
	for _, p := range l.probes(client, afterKafka) {
		if err := progress.Phase(ctx, "Wait for "+p.what, func() error { return l.awaitProbe(ctx, p, client) }); err != nil {
			return err
		}
	}
	return l.Alive(context.WithoutCancel(ctx))
}

func (l *Lab) awaitProbe(ctx context.Context, p probe, client *kafka.Client) error {
	err := wait.For(ctx, p.what, startLimit, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		return p.check(ctx)
	})
	if err == nil && p.then != nil {
		err = p.then(ctx, client)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return problem.Env("%w", err).WithLog(l.lastLines(ctx, p.service)).Try("See `lab logs %s --name %s`.", p.service, l.Name)
}
