//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// A second lab, on a network of its own, stands in for production. Its broker joins the
// network through which the first lab's ports are published: the closest that an outside broker can get.
func TestFullFlinkCannotReachABrokerOutsideTheLab(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Lab("up", "plaintext", "--name", "production")
	s.Lab("up", "plaintext", "--name", "closed")
	find := func(kind, lab, name string) string {
		return strings.TrimSpace(s.Run("docker", kind, "ls", "--quiet", "--filter", "label=lab.home="+s.Home,
			"--filter", "label=lab.name="+lab, "--filter", "name="+name))
	}
	broker, network := find("container", "production", "kafka1"), find("network", "closed", "_host")
	s.Run("docker", "network", "connect", network, broker)
	// The host has no route to the broker's other address, so a connection to that one would leave the machine.
	format := `{{range .NetworkSettings.Networks}}` +
		`{{if eq (slice .NetworkID 0 12) "` + network + `"}}{{.IPAddress}}{{end}}{{end}}`
	address := strings.TrimSpace(s.Run("docker", "inspect", "--format", format, broker))
	reaches := func(service string) bool {
		dial := "exec 3<>/dev/tcp/" + address + "/9092"
		return s.Try("lab", "exec", "--name", "closed", service, "--", "timeout", "3", "bash", "-c", dial).Code == 0
	}
	if !reaches("ports") {
		t.Fatal("the broker is out of everyone's reach, so this test shows nothing")
	}
	for _, service := range []string{"jobmanager", "taskmanager1", "sql-client"} {
		if reaches(service) {
			t.Errorf("%s reached the broker", service)
		}
	}
	for _, bootstrap := range []string{address + ":9092", "mq1.corp.example:9092"} {
		statements := fmt.Sprintf(`CREATE TABLE t (x STRING) WITH ('connector' = 'kafka', 'topic' = 't',
			'format' = 'raw', 'properties.bootstrap.servers' = '%s'); INSERT INTO t VALUES ('leak')`, bootstrap)
		got := s.Try("lab", "sql", "--name", "closed", "-e", statements)
		if got.Code != 1 || !strings.Contains(got.Stderr, "kafka.hosts") {
			t.Errorf("%s: %+v", bootstrap, got)
		}
	}
	s.Run("docker", "network", "disconnect", network, broker)

	s.Lab("up", s.Write("open.yaml", "version: 1\npreset: plaintext\nnetwork: {outside: true}\n"), "--name", "closed")
	internal := s.Run("docker", "network", "inspect", "--format", "{{.Internal}}", find("network", "closed", "_lab"))
	if internal != "false\n" {
		t.Errorf("the lab's network is still internal after opting out: %q", internal)
	}
}
