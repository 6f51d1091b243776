package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/spec"
)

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

// Service is how one service is doing.
type Service struct {
	Name string `json:"name"`
	// State is Docker's word, or "down" if it has no container, or "done" if it has done its one task.
	State string `json:"state"`
	// Ports are the published ports of a service that the lab file lists.
	Ports []Port `json:"ports,omitempty"`
}

// Port is a service's port, and where the host reaches it.
type Port struct {
	Port    int    `json:"port"`
	Address string `json:"address"`
}

const (
	running = string(runtime.Running)
	done    = "done"
)

// Running counts the services that run, or have done their task.
func (s Status) Running() (count int) {
	for _, service := range s.Services {
		if service.State == running || service.State == done {
			count++
		}
	}
	return count
}

// ServerPorts returns the published ports of a service that the lab file lists.
func ServerPorts(lab *model.Lab, service string) (ports []Port) {
	for _, published := range lab.Services.Servers().Published() {
		if published.Service == service {
			ports = append(ports, Port{published.Port, fmt.Sprint("127.0.0.1:", lab.Ports[published.Key])})
		}
	}
	return ports
}

// Status asks Docker for the services' states and, if all run, probes them once. It also asks for the jobs.
func (l *Lab) Status(ctx context.Context) (Status, error) {
	status := Status{
		Name: l.Name, Dir: l.Dir, FlinkUI: l.FlinkURL(), Bootstrap: l.Model.HostBootstrap(),
		Flink: l.Spec.Flink.Version, Kafka: l.Spec.Kafka.Version,
		Protocol: l.Spec.Security.Protocol, Mechanism: l.Spec.Security.Mechanism, Jobs: []JobStatus{},
	}
	containers, err := l.Containers.list(ctx)
	if err != nil {
		return status, err
	}
	states := map[string]string{}
	for _, service := range l.Model.Services {
		container, _ := containerOf(containers, service.Name)
		state := cmp.Or(string(container.State), "down")
		if isDone(service, container) {
			state = done
		}
		states[service.Name] = state
		status.Services = append(status.Services, Service{service.Name, state, ServerPorts(l.Model, service.Name)})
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
	probeErr := probeAll(limited, l)
	jobsErr := group.Wait()
	if err := cmp.Or(probeErr, jobsErr, jobInTrouble(status.Jobs)); err != nil {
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

// probeAll probes every service once.
func probeAll(ctx context.Context, lab *Lab) error {
	client, err := lab.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	var group errgroup.Group
	for _, service := range lab.Model.Services {
		group.Go(func() error {
			if err := (prober{lab.Containers, client}).check(ctx, service); err != nil {
				return fmt.Errorf("%s: %w", probeName(service), err)
			}
			return nil
		})
	}
	group.Go(func() error { return askTaskmanagers(ctx, lab) })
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
			if cluster.PingTaskmanager(ctx, id) != nil {
				host, _, _ := strings.Cut(id, ":")
				return fmt.Errorf("%s does not answer", host)
			}
			return nil
		})
	}
	return group.Wait()
}
