// Package engine talks to the Docker engine that the docker CLI would use, and runs Compose against it.
package engine

import (
	"context"
	"sync"
	"time"

	"github.com/docker/docker/client"

	"flinklab/lab/internal/problem"
)

const pingTimeout = 20 * time.Second

// Engine is a connection to a local Docker engine. It is safe for concurrent use.
type Engine struct {
	Images   Images
	Networks Networks
	Volumes  Volumes

	api      *client.Client
	hostUser func() string
}

// Connect finds the engine as the docker CLI does, and checks that it answers.
func Connect(ctx context.Context) (*Engine, error) {
	config, err := readCLIConfig()
	if err != nil {
		return nil, err
	}
	address, err := config.endpoint()
	if err != nil {
		return nil, err
	}
	if !address.isLocal() {
		const message = "the Docker engine at %s is on another machine, where a lab's folder cannot be mounted"
		return nil, problem.Env(message, address).
			Try("Run lab on that machine, or choose a local engine: " +
				"unset DOCKER_HOST, or run `docker context use default`.")
	}
	api, err := client.NewClientWithOpts(address.clientOptions()...)
	if err != nil {
		return nil, problem.Env("cannot use the Docker engine at %s: %w", address, err).
			Try("Check DOCKER_HOST and `docker context ls`.")
	}
	limited, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	ping, err := api.Ping(limited)
	if err != nil {
		return nil, unreachable(address, err)
	}
	if ping.OSType == "windows" {
		return nil, problem.Env("the Docker engine runs Windows containers").
			Try("Switch Docker Desktop to Linux containers.")
	}
	api.NegotiateAPIVersionPing(ping)
	e := &Engine{api: api, Images: Images{api}, Networks: Networks{api}, Volumes: Volumes{api}}
	e.hostUser = sync.OnceValue(func() string { return e.findHostUser(context.WithoutCancel(ctx)) })
	return e, nil
}
