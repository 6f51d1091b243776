//go:build e2e

package e2e

import (
	"io"
	"log"
	"net"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"

	"flinklab/lab/internal/testkit"
)

// ownServices has a server that starts as root and changes its user, as most images do. It answers on
// two ports. A task waits for it and for Kafka, and uses a keytab although Kafka has no Kerberos.
const ownServices = `preset: plaintext
kafka: {topics: [notes]}
services:
  web:
    image: IMAGE
    command: [/serve.sh]
    environment: {GREETING: 'costs $5: #1', TOKEN: '${token}'}
    files: {/serve.sh: serve.sh}
    secrets: [token]
    data: /var/lib/web
    ports: [8080, 8443]
    hosts: [web.corp.example]
    certificate: /tls
  task:
    image: IMAGE
    once: true
    after: [web, kafka]
    keytab: task
    command:
      - sh
      - -ec
      - |
        kinit -k task
        socat -u OPENSSL:web.corp.example:8443,cafile=/tls/ca.pem - | kcat -P -b ${kafka.bootstrap} -t notes
    certificate: /tls
`

const serveScript = `#!/bin/sh
set -e
chown nobody /var/lib/web
echo "$GREETING" >>/var/lib/web/starts
echo "logging in with $TOKEN"
trap 'exit 0' TERM
socat -U OPENSSL-LISTEN:8443,fork,reuseaddr,cert=/tls/cert.pem,key=/tls/key.pem,verify=0 'EXEC:echo secure' &
setpriv --reuid nobody --regid nogroup --clear-groups socat -U TCP-LISTEN:8080,fork,reuseaddr OPEN:/var/lib/web/starts &
wait
`

const ownFaults = `lab:
  preset: plaintext
  services:
    web: {image: IMAGE, command: 'socat TCP-LISTEN:80,fork,reuseaddr EXEC:date', ports: [80], hosts: [web.corp.example]}
steps:
  - fault: {cut: web}
  - exec: {service: taskmanager1, run: '! timeout 3 cat /dev/null </dev/tcp/web.corp.example/80'}
  - fault: {reconnect: web}
  - exec: {service: taskmanager1, run: cat </dev/tcp/web.corp.example/80, prints: UTC}
  - fault: {kill: web}
  - fault: {start: web}
  - exec: {service: web, run: 'grep CapBnd /proc/1/status', prints: '00000000000004eb'}
  - exec: {service: web, run: 'test "$(ls /sys/class/net | grep -c ^eth)" = 1 && test ! -e /var/run/docker.sock'}
`

func TestFullTheUsersOwnServices(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	image := serveOwnImage(s)
	s.Check(os.Chmod(s.Write("serve.sh", serveScript), 0o700))
	file := s.Write("own.yaml", strings.ReplaceAll(ownServices, "IMAGE", image))
	s.Lab("up", file)

	settings := s.Lab("connect", "web")
	value := func(name string) string { return regexp.MustCompile(name + `=(\w+)`).FindStringSubmatch(settings)[1] }
	greetings := func() string { return readPort(s, value("WEB_PORT")) }
	testkit.Equal(t, greetings(), "costs $5: #1\n")
	testkit.Equal(t, s.Lab("consume", "notes"), "secure\n")
	logged := s.Lab("logs", "web")
	if !strings.Contains(logged, "logging in with") || strings.Contains(logged, value("WEB_TOKEN")) {
		t.Errorf("the log must be shown, without the token:\n%s", logged)
	}
	reportHas(t, s.Lab("status"), "done", "127.0.0.1:"+value("WEB_PORT_8443"))

	// The task is not repeated while its container exists, and a further service leaves the others running.
	s.Append(file, "  cache: {packages: [memcached], user: memcache, command: memcached, ports: [11211]}\n")
	s.Lab("up", file)
	testkit.Equal(t, greetings(), "costs $5: #1\n")
	s.Lab("restart")
	testkit.Equal(t, s.Lab("consume", "notes"), "secure\n")

	s.Lab("down")
	s.Lab("up", file)
	settings = s.Lab("connect", "web")
	testkit.Equal(t, strings.Count(greetings(), "costs"), 3)
	testkit.Equal(t, s.Lab("consume", "notes"), "secure\nsecure\n")
	s.Lab("down", "--purge")

	s.Lab("run", s.Write("faults.yaml", strings.ReplaceAll(ownFaults, "IMAGE", image)))
	s.Gone()
}

// serveOwnImage builds an image, and leaves it only in a registry on loopback.
func serveOwnImage(s *sandbox) (name string) {
	s.t.Helper()
	s.Lab("pull", "plaintext")
	blobs := registry.WithBlobHandler(registry.NewDiskBlobHandler(s.t.TempDir()))
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0)), blobs))
	s.t.Cleanup(server.Close)
	name = server.Listener.Addr().String() + "/team/web:1"
	bases := s.Run("docker", "images", "--format", "{{.Repository}}:{{.Tag}}", "localhost/lab/services")
	base := strings.Fields(bases)[0]
	container := strings.TrimSpace(s.Run("docker", "create", "--network", "none", base, "mkdir", "/var/lib/web"))
	defer s.Run("docker", "rm", container)
	s.Run("docker", "start", "--attach", container)
	s.Run("docker", "commit", container, name)
	s.Run("docker", "push", "--quiet", name)
	s.Run("docker", "rmi", name)
	s.t.Cleanup(func() {
		_ = removeLabsUnder(s.Dir) // the sandbox's own cleanup reports a failure
		_, _ = docker("rmi", name) // it is absent if the test failed before pulling
	})
	return name
}

func readPort(s *sandbox, port string) string {
	s.t.Helper()
	connection, err := new(net.Dialer).DialContext(s.t.Context(), "tcp", "127.0.0.1:"+port)
	s.Check(err)
	defer connection.Close()
	text, err := io.ReadAll(connection)
	s.Check(err)
	return string(text)
}
