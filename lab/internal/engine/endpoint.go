package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"

	"github.com/docker/docker/client"

	"flinklab/lab/internal/problem"
)

// cliConfig is the part of the docker CLI's config.json that says where the engine and Compose are.
type cliConfig struct {
	dir            string
	CurrentContext string   `json:"currentContext"`
	PluginDirs     []string `json:"cliPluginsExtraDirs"`
}

func readCLIConfig() (cliConfig, error) {
	home, _ := os.UserHomeDir() // without a home there is no config.json, and the defaults hold
	config := cliConfig{dir: cmp.Or(os.Getenv("DOCKER_CONFIG"), filepath.Join(home, ".docker"))}
	path := filepath.Join(config.dir, "config.json")
	data, _ := os.ReadFile(path) // the CLI too goes on without a file that it cannot read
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
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(name)))
	var meta struct {
		Endpoints map[string]struct{ Host string }
	}
	data, err := os.ReadFile(filepath.Join(c.dir, "contexts", "meta", id, "meta.json"))
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("it does not exist")
	}
	if err == nil {
		err = json.Unmarshal(data, &meta)
	}
	if err != nil {
		return endpoint{}, problem.Env("cannot use the Docker context %q: %w", name, err).
			Try("Choose one that `docker context ls` shows, with `docker context use`.")
	}
	return endpoint{
		host:     cmp.Or(meta.Endpoints["docker"].Host, client.DefaultDockerHost),
		chosenBy: "context " + name,
		certs:    filepath.Join(c.dir, "contexts", "tls", id, "docker"),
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
	if ca := filepath.Join(e.certs, "ca.pem"); e.certs != "" && exists(ca) {
		options = append(options, client.WithTLSClientConfig(ca, filepath.Join(e.certs, "cert.pem"), filepath.Join(e.certs, "key.pem")))
	}
	return options
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
