package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"

	"github.com/containerd/errdefs"
	"github.com/docker/cli/cli/context/store"
	"github.com/docker/docker/client"

	"flinklab/lab/internal/problem"
)

// cliConfig is the part of the docker CLI's config.json that says where the engine is.
type cliConfig struct {
	dir            string
	CurrentContext string `json:"currentContext"`
}

func readCLIConfig() (cliConfig, error) {
	home, _ := os.UserHomeDir() // without a home there is no config.json, and the defaults apply
	config := cliConfig{dir: cmp.Or(os.Getenv("DOCKER_CONFIG"), filepath.Join(home, ".docker"))}
	path := filepath.Join(config.dir, "config.json")
	data, _ := os.ReadFile(path) // the CLI also ignores a file that it cannot read
	if len(data) == 0 {
		return config, nil
	}
	if err := json.Unmarshal(data, &config); err != nil {
		return config, problem.Env("cannot read %s: %w", path, err).Try("Repair or remove that file.")
	}
	return config, nil
}

// endpoint is an engine's address, and the setting that chose it.
type endpoint struct {
	host     string
	chosenBy string
	certs    string
}

func (c cliConfig) endpoint() (endpoint, error) {
	if host := os.Getenv(client.EnvOverrideHost); host != "" {
		return endpoint{host: host, chosenBy: "DOCKER_HOST", certs: os.Getenv(client.EnvOverrideCertPath)}, nil
	}
	name := cmp.Or(os.Getenv("DOCKER_CONTEXT"), c.CurrentContext, "default")
	if name == "default" {
		return endpoint{host: client.DefaultDockerHost}, nil
	}
	return c.contextEndpoint(name)
}

// contextEndpoint reads a Docker context from the CLI's store.
func (c cliConfig) contextEndpoint(name string) (endpoint, error) {
	type dockerEndpoint struct{ Host string }
	endpointType := store.EndpointTypeGetter("docker", func() any { return &dockerEndpoint{} })
	contexts := store.New(filepath.Join(c.dir, "contexts"), store.NewConfig(nil, endpointType))
	metadata, err := contexts.GetMetadata(name)
	if errdefs.IsNotFound(err) {
		err = errors.New("it does not exist")
	}
	if err != nil {
		return endpoint{}, problem.Env("cannot use the Docker context %q: %w", name, err).
			Try("Choose one that `docker context ls` shows, with `docker context use`.")
	}
	docker, _ := metadata.Endpoints["docker"].(dockerEndpoint)
	return endpoint{
		host:     cmp.Or(docker.Host, client.DefaultDockerHost),
		chosenBy: "context " + name,
		certs:    filepath.Join(contexts.GetStorageInfo(name).TLSPath, "docker"),
	}, nil
}

func (e endpoint) String() string {
	if e.chosenBy == "" {
		return e.host
	}
	return fmt.Sprintf("%s (%s)", e.host, e.chosenBy)
}

func (e endpoint) isLocal() bool {
	address, err := url.Parse(e.host)
	if err != nil {
		return true // the client says what is wrong with it
	}
	switch address.Scheme {
	case "ssh":
		return false
	case "tcp", "http", "https":
		host := address.Hostname()
		return host == "" || host == "localhost" || net.ParseIP(host).IsLoopback()
	}
	return true
}

func (e endpoint) clientOptions() []client.Opt {
	options := []client.Opt{client.WithHost(e.host), client.WithVersionFromEnv()}
	ca := filepath.Join(e.certs, "ca.pem")
	if e.certs != "" && exists(ca) {
		certificate, key := filepath.Join(e.certs, "cert.pem"), filepath.Join(e.certs, "key.pem")
		options = append(options, client.WithTLSClientConfig(ca, certificate, key))
	}
	return options
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
