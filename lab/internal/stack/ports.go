package stack

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"slices"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/spec"
)

const (
	// UIPort is where Flink's web UI is published when it is free.
	UIPort = 7081
	// Other ports lie below the range that systems give to outgoing connections.
	firstPort, portRange = 20000, 12000
	portTries            = 200
)

// choosePorts keeps the ports that the lab had, as far as it can.
func choosePorts(lab *model.Lab, containers []runtime.Container) error {
	publisher, _ := containerOf(containers, spec.Ports)
	bound := publisher.Alive()
	chosen := map[string]int{}
	usable := func(port int) bool {
		return port != 0 && !slices.Contains(slices.Collect(maps.Values(chosen)), port) && isFree(port)
	}
	for _, published := range lab.Services.Published() {
		port := lab.Ports[published.Key]
		if port != 0 && bound {
			chosen[published.Key] = port
			continue
		}
		if published.Service == spec.Jobmanager && usable(UIPort) {
			port = UIPort
		}
		for try := 0; !usable(port); try++ {
			if try == portTries {
				return problem.Env("found no free port on 127.0.0.1").Try("Take down some labs with `lab down`.")
			}
			port = firstPort + rand.IntN(portRange) //nolint:gosec // a port is no secret
		}
		chosen[published.Key] = port
	}
	lab.Ports = chosen
	return nil
}

func isFree(port int) bool {
	listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", port)) //nolint:noctx // does not block
	return err == nil && listener.Close() == nil
}
