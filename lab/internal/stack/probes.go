package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/mask"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/wait"
)

// prober asks a lab's services whether they work.
type prober struct {
	containers *Containers
	kafka      *kafka.Client
}

// check probes a service once. An error that is marked by wait.Stop will not go away.
func (p prober) check(ctx context.Context, service *model.Service) error {
	lab, probe := p.containers.lab, service.Ready
	switch {
	case service.Once:
		return p.checkDone(ctx, service)
	case len(probe.Command) > 0:
		return p.checkCommand(ctx, service)
	case probe.Port != 0:
		// The host cannot ask: the service that publishes the port accepts every connection.
		connect := fmt.Sprintf("exec 3<>/dev/tcp/%s/%d", service.Name, probe.Port)
		if p.containers.run(ctx, spec.Ports, "bash", "-c", connect) != nil {
			return fmt.Errorf("nothing accepts connections at %s:%d", service.Name, probe.Port)
		}
	case probe.Protocol == model.Gateway:
		return gatewayClient(lab).Ping(ctx)
	case probe.Protocol == model.Kafka:
		count, err := p.kafka.Brokers(ctx)
		if errors.Is(err, kafka.ErrLoginRefused) {
			return wait.Stop(err)
		}
		return expectCount("brokers", count, lab.Spec.Kafka.Brokers, err)
	case probe.Protocol == model.Flink:
		if err := checkDeparted(ctx, p.containers); err != nil {
			return err
		}
		count, err := flinkClient(lab).Taskmanagers(ctx)
		return expectCount("taskmanagers", count, lab.Spec.Flink.Taskmanagers, err)
	}
	return nil
}

func (p prober) checkCommand(ctx context.Context, service *model.Service) error {
	var output strings.Builder
	command := runtime.Command{Args: service.Ready.Command, Stdout: &output, Stderr: &output}
	status, err := p.containers.Exec(ctx, service.Name, command)
	if err != nil || status == 0 {
		return err
	}
	said := mask.For(p.containers.lab).Text(engine.LastLine(output.String()))
	// These are the statuses of a program that is missing or cannot be run. A container that is
	// just exiting gives them too, and the watch on the containers has the better message for that.
	if cannotRun := status == 126 || status == 127; cannotRun && missingProgram.MatchString(said) {
		return wait.Stop(fmt.Errorf("the ready command of %s cannot run: %s", service.Name, said))
	}
	return fmt.Errorf("its ready command exits with status %d: %s", status, cmp.Or(said, "no output"))
}

var missingProgram = regexp.MustCompile(`(?i)not found|permission denied|exec: .*no such file`)

func (p prober) checkDone(ctx context.Context, service *model.Service) error {
	container, err := p.containers.one(ctx, service.Name)
	if err == nil && !isDone(service, container) {
		return errors.New("it has not finished")
	}
	return err
}

func expectCount(what string, count, wanted int, err error) error {
	if err == nil && count < wanted {
		return fmt.Errorf("%d of %d %s have joined", count, wanted, what)
	}
	return err
}

// probeName is what messages call the thing that a service's probe asks.
func probeName(service *model.Service) string {
	return cmp.Or(string(service.Ready.Protocol), service.Name)
}
