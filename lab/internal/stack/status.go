package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/spec"
)

// probeLimit is how long a service may take to answer on a busy machine.
const probeLimit = 10 * time.Second

// Status is how a lab is doing.
type Status struct {
	Name string `json:"name"`
	Dir  string `json:"dir"`
	// Ready says that every service runs and answers, and that no job has failed or keeps restarting.
	// If the services all run and the lab is not ready, Why says why.
	Ready     bool        `json:"ready"`
	Why       string      `json:"why,omitempty"`
	FlinkUI   string      `json:"flinkUI"`
	Bootstrap string      `json:"bootstrap"`
	Flink     string      `json:"flink"`
	Kafka     string      `json:"kafka"`
	Protocol  string      `json:"protocol"`
	Mechanism string      `json:"mechanism,omitempty"`
	Services  []Service   `json:"services"`
	Jobs      []JobStatus `json:"jobs"`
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

// Status asks Docker for the services' states and, if all run, probes them once. It also asks for the jobs.
func (l *Lab) Status(ctx context.Context) (Status, error) {
	status := Status{
		Name: l.Name, Dir: l.Dir, FlinkUI: l.FlinkURL(), Bootstrap: l.Bootstrap(),
		Flink: l.Spec.Flink.Version, Kafka: l.Spec.Kafka.Version,
		Protocol: l.Spec.Security.Protocol, Mechanism: l.Spec.Security.Mechanism, Jobs: []JobStatus{},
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
	limited, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	var group errgroup.Group
	if states[spec.Jobmanager] == running && states[spec.Ports] == running {
		group.Go(func() error {
			jobs, err := jobStatuses(limited, l)
			status.Jobs = append(status.Jobs, jobs...)
			return err
		})
	}
	if status.Running() < len(status.Services) {
		_ = group.Wait() // the services' states say enough
		return status, context.Cause(ctx)
	}
	err = cmp.Or(l.probeOnce(limited), group.Wait())
	if err = cmp.Or(err, jobInTrouble(status.Jobs)); err != nil {
		status.Why = l.Mask(err.Error())
	}
	status.Ready = status.Why == ""
	return status, context.Cause(ctx)
}

func jobInTrouble(jobs []JobStatus) error {
	for _, job := range jobs {
		if job.State == flink.Failed {
			return errors.New("a job has failed")
		} else if job.Error != "" {
			return errors.New("a job keeps restarting")
		}
	}
	return nil
}

func (l *Lab) probeOnce(ctx context.Context) error {
	client, err := l.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	var group errgroup.Group
	for _, p := range l.probes(client, nil) {
		group.Go(func() error {
			if err := p.check(ctx); err != nil {
				return fmt.Errorf("%s: %w", p.what, err)
			}
			return nil
		})
	}
	group.Go(func() error { return askTaskmanagers(ctx, l) })
	return group.Wait()
}

// askTaskmanagers fails if a taskmanager that the jobmanager lists does not answer.
func askTaskmanagers(ctx context.Context, lab *Lab) error {
	cluster := lab.Flink()
	ids, err := cluster.TaskmanagerIDs(ctx)
	if err != nil {
		return fmt.Errorf("Flink: %w", err)
	}
	var group errgroup.Group
	for _, id := range ids {
		group.Go(func() error {
			if cluster.AskTaskmanager(ctx, id) != nil {
				host, _, _ := strings.Cut(id, ":")
				return fmt.Errorf("%s does not answer", host)
			}
			return nil
		})
	}
	return group.Wait()
}
