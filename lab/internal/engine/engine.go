// Package engine talks to the Docker engine that the docker CLI would use, and runs Compose against it.
package engine

import (
	"context"
	"sync"
	"time"

	"github.com/docker/docker/client"

	"flinklab/lab/internal/problem"
)

const answerLimit = 20 * time.Second

// Engine is a connection to a local Docker engine. It is safe for concurrent use.
type Engine struct {
	api      *client.Client
	config   cliConfig
	hostUser func() string
}

// Connect finds the engine as the docker CLI does, and checks that it answers.
func Connect(ctx context.Context) (*Engine, error) {
	config, err := readCLIConfig()
	if err != nil {
		return nil, err
	}
	at, err := config.endpoint()
	if err != nil {
		return nil, err
	}
	if !at.isLocal() {
		return nil, problem.Env("the Docker engine at %s is on another machine, where a lab's folder cannot be mounted", at).
			Try("Run lab on that machine, or choose a local engine: unset DOCKER_HOST, or run `docker context use default`.")
	}
	api, err := client.NewClientWithOpts(at.clientOptions()...)
	if err != nil {
		return nil, problem.Env("cannot use the Docker engine at %s: %w", at, err).Try("Check DOCKER_HOST and `docker context ls`.")
	}
	limited, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	ping, err := api.Ping(limited)
	if err != nil {
		return nil, unreachable(at, err)
	}
	if ping.OSType == "windows" {
		return nil, problem.Env("the Docker engine runs Windows containers").Try("Switch Docker Desktop to Linux containers.")
	}
	api.NegotiateAPIVersionPing(ping)
	e := &Engine{api: api, config: config}
	e.hostUser = sync.OnceValue(func() string { return e.findHostUser(context.WithoutCancel(ctx)) })
	return e, nil
}
