package stack

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/wait"
)

const (
	// startLimit allows for a whole class starting labs on one server.
	startLimit = 4 * time.Minute
	// probeLimit is how long a service may take to answer on a busy machine.
	probeLimit = 10 * time.Second
	watchEvery = 400 * time.Millisecond
)

// clusterProbes is the order in which Flink and Kafka are probed. They are probed one
// at a time, because each attempt takes processor time from the services that are starting.
var clusterProbes = []model.Protocol{model.Gateway, model.Kafka, model.Flink}

// readiness is one wait for a lab to be ready. It starts the services that wait for others when their time comes.
type readiness struct {
	containers *Containers
	// check probes a service once.
	check func(context.Context, *model.Service) error
	// afterProbe holds work that is part of being ready.
	afterProbe map[model.Protocol]func(context.Context) error

	mutex sync.Mutex
	// held lists the services that have yet to be started.
	held []string
}

// isHeld reports whether a service is left out when the others start.
func isHeld(service *model.Service) bool { return len(service.After) > 0 || service.Once }

// Ready waits until every service works. A service that has died ends the wait at once.
func (l *Lab) Ready(ctx context.Context) error { return awaitReady(ctx, l, nil, nil) }

type provisioner func(context.Context, *kafka.Client) error

// awaitReady is Ready that also starts the held services, and calls provision, unless it is nil, once Kafka answers.
func awaitReady(ctx context.Context, lab *Lab, held []string, provision provisioner) error {
	client, err := lab.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	r := &readiness{containers: lab.Containers, check: prober{lab.Containers, client}.check, held: held}
	r.afterProbe = map[model.Protocol]func(context.Context) error{
		model.Gateway: func(ctx context.Context) error {
			if lab.Model.Mode != model.Stock {
				go warmUp(ctx, lab.Model)
			}
			return nil
		},
	}
	if provision != nil {
		r.afterProbe[model.Kafka] = func(ctx context.Context) error { return provision(ctx, client) }
	}
	return r.await(ctx)
}

// warmUp has the gateway load its planner while Kafka and Flink are still starting, when a processor
// would be idle. Nothing depends on it, so it may outlast the wait, but only up to its own deadline.
func warmUp(ctx context.Context, lab *model.Lab) {
	const statement = "EXPLAIN SELECT UPPER(s), n + 1 FROM (VALUES ('a', 1), ('b', 2)) t (s, n) WHERE n > 1"
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	if session, err := gatewayClient(lab).Open(ctx); err == nil {
		_, _ = session.Execute(ctx, statement, flink.Output{})
		_ = session.Close(ctx)
	}
}

func (r *readiness) await(ctx context.Context) error {
	watched, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() { stop(wait.Watch(watched, watchEvery, r.checkAlive)) }()

	all := r.containers.lab.Services
	// Each channel is closed when the service is ready.
	ready := map[string]chan struct{}{}
	for _, service := range all {
		ready[service.Name] = make(chan struct{})
	}
	group, probing := errgroup.WithContext(watched)
	group.Go(func() error { return r.awaitClusters(probing, ready) })
	for _, service := range all.Servers() {
		group.Go(func() error { return r.awaitServer(probing, service, ready) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return r.containers.Alive(context.WithoutCancel(ctx))
}

func (r *readiness) checkAlive(ctx context.Context) error {
	r.mutex.Lock()
	held := slices.Clone(r.held)
	r.mutex.Unlock()
	return r.containers.Alive(ctx, held...)
}

func (r *readiness) awaitClusters(ctx context.Context, ready map[string]chan struct{}) error {
	all := r.containers.lab.Services
	readyAfter := map[model.Protocol][]string{
		model.Kafka: {model.KindKafka, model.KindZooKeeper, model.KindKDC}, model.Flink: {model.KindFlink},
	}
	for _, protocol := range clusterProbes {
		probed := all.Where(func(service *model.Service) bool { return service.Ready.Protocol == protocol })
		if err := r.awaitProbe(ctx, probed[0]); err != nil {
			return err
		}
		for _, service := range all {
			if slices.Contains(readyAfter[protocol], service.Kind) {
				close(ready[service.Name])
			}
		}
	}
	return nil
}

func (r *readiness) awaitServer(ctx context.Context, service *model.Service, ready map[string]chan struct{}) error {
	for _, other := range r.containers.lab.Services.Where(service.WaitsFor) {
		select {
		case <-ready[other.Name]:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	if err := r.startIfHeld(ctx, service.Name); err != nil {
		return err
	}
	if err := r.awaitProbe(ctx, service); err != nil {
		return err
	}
	close(ready[service.Name])
	return nil
}

func (r *readiness) startIfHeld(ctx context.Context, service string) error {
	// The watch must not look at the service before it has started: its old exit would count as a crash.
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !slices.Contains(r.held, service) {
		return nil
	}
	container, err := r.containers.one(ctx, service)
	if err == nil && container.State != runtime.Running {
		err = r.containers.runtime.Start(ctx, container)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", service, err)
	}
	r.held = slices.DeleteFunc(r.held, func(name string) bool { return name == service })
	return nil
}

func (r *readiness) awaitProbe(ctx context.Context, service *model.Service) error {
	name := probeName(service)
	return progress.Phase(ctx, "Wait for "+name, func() error {
		err := wait.For(ctx, name, startLimit, func(ctx context.Context) error {
			ctx, cancel := context.WithTimeout(ctx, probeLimit)
			defer cancel()
			return r.check(ctx, service)
		})
		if then := r.afterProbe[service.Ready.Protocol]; err == nil && then != nil {
			err = then(ctx)
		}
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		}
		return problem.Env("%w", err).WithLog(r.containers.lastLines(ctx, service.Name)).
			Try("See `lab logs %s --name %s`.", service.Name, r.containers.lab.Name)
	})
}
