package stack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// Status is how a lab is doing.
type Status struct {
	Name string `json:"name"`
	Dir  string `json:"dir"`
	// Ready says that every service runs and answers. If they run and do not, Why says so.
	Ready     bool      `json:"ready"`
	Why       string    `json:"why,omitempty"`
	FlinkUI   string    `json:"flinkUI"`
	Bootstrap string    `json:"bootstrap"`
	Flink     string    `json:"flink"`
	Kafka     string    `json:"kafka"`
	Protocol  string    `json:"protocol"`
	Mechanism string    `json:"mechanism,omitempty"`
	Services  []Service `json:"services"`
}

// Service is a service's name and Docker's word for its state, or "down" if it has no container.
type Service struct {
	Name  string `json:"name"`
	State string `json:"state"`
}

// Running counts the services that run.
func (s Status) Running() int {
	return len(slices.DeleteFunc(slices.Clone(s.Services), func(service Service) bool { return service.State != running }))
}

// Status asks Docker for the services' states and, if all run, probes them once.
func (l *Lab) Status(ctx context.Context) (Status, error) {
	status := Status{
		Name: l.Name, Dir: l.Dir, FlinkUI: l.FlinkURL(), Bootstrap: l.Bootstrap(),
		Flink: l.Spec.Flink.Version, Kafka: l.Spec.Kafka.Version,
		Protocol: l.Spec.Security.Protocol, Mechanism: l.Spec.Security.Mechanism,
	}
	containers, err := l.containers(ctx)
	if err != nil {
		return status, err
	}
	states := map[string]string{}
	for _, container := range containers {
		states[serviceOf(container)] = container.State
	}
	for _, name := range l.Services() {
		status.Services = append(status.Services, Service{name, cmp.Or(states[name], "down")})
	}
	if status.Running() == len(status.Services) {
		if err := l.probeOnce(ctx); err != nil {
			status.Why = l.Mask(err.Error())
		}
		status.Ready = status.Why == ""
	}
	return status, nil
}

func (l *Lab) probeOnce(ctx context.Context) error {
	client, err := l.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	var group errgroup.Group
	for _, p := range l.probes(client, nil) {
		group.Go(func() error {
			if err := p.check(ctx); err != nil {
				return fmt.Errorf("%s: %w", p.what, err)
			}
			return nil
		})
	}
	return group.Wait()
}
