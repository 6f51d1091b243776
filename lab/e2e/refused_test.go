//go:build e2e

package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/stack"
)

// TestQuickKerberosLab makes the same checks under Kerberos.
func TestQuickClientsWithoutAPasswordAreRefused(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	upWithEveryListener(s, "sasl-plain")
	checkClientsAreRefused(s)
}

// upWithEveryListener starts a lab that is named after its preset.
func upWithEveryListener(s *sandbox, preset string) {
	const settings = "\nkafka: {hosts: ['mq.corp.example:9094'], topics: [private]}\n"
	s.Lab("up", s.Write("closed.yaml", "preset: "+preset+settings), "--name", preset)
}

func checkClientsAreRefused(s *sandbox) {
	s.Lab("consume", "private") // the right credentials do work
	lab := s.OnlyLab()
	checkRefusedFromTheHost(s, lab)
	checkRefusedInsideTheLab(s, lab)
}

func checkRefusedFromTheHost(s *sandbox, lab *stack.Lab) {
	security := lab.Spec.Security
	logIn := func(config kafka.Config) error {
		config.Bootstrap = []string{lab.Model.HostBootstrap()}
		client, err := kafka.Connect(config)
		s.Check(err)
		defer client.Close()
		_, err = client.Brokers(s.t.Context())
		return err
	}
	if err := logIn(kafka.Config{}); err == nil || !strings.Contains(err.Error(), "closed the connection") {
		s.t.Errorf("no credentials: got %v", err)
	}
	wrong := map[string]kafka.Config{
		"a wrong password": {Mechanism: "PLAIN", User: security.User, Password: "wrong"},
		"an unknown user":  {Mechanism: "PLAIN", User: "nobody", Password: "wrong"},
	}
	if security.Kerberos() {
		kdc := regexp.MustCompile(`\skdc = (\S+:\d+)`).FindStringSubmatch(s.Lab("connect", "krb5"))[1]
		for what, user := range map[string]string{"a wrong key": security.User, "an unknown principal": "nobody"} {
			keytab, err := credentials.Keytab(user, security.Realm, "wrong")
			s.Check(err)
			kerberos := kafka.Kerberos{
				Realm: security.Realm, ServiceName: security.ServiceName, KDC: kdc, Keytab: keytab,
			}
			wrong[what] = kafka.Config{Mechanism: "GSSAPI", User: user, Kerberos: &kerberos}
		}
	}
	for what, config := range wrong {
		if err := logIn(config); !errors.Is(err, kafka.ErrLoginRefused) {
			s.t.Errorf("%s: got %v", what, err)
		}
	}
}

// checkRefusedInsideTheLab tries every listener that the broker has, as any job could.
// kcat would retry until its timeout, so each try ends at its first failure.
func checkRefusedInsideTheLab(s *sandbox, lab *stack.Lab) {
	settings, err := os.ReadFile(filepath.Join(lab.Dir, "kafka1", "server.properties"))
	s.Check(err)
	line := regexp.MustCompile(`(?m)^listeners=.*`).FindString(string(settings))
	listeners := regexp.MustCompile(`(\w+)://[^:]*:(\d+)`).FindAllStringSubmatch(line, -1)
	if len(listeners) < 3 {
		s.t.Fatalf("found only the listeners %v", listeners)
	}
	const firstOutcome = `grep -m1 -E 'FAIL|Metadata for' <(exec kcat -L -m 20 -d broker -b "$@" 2>&1); ` +
		`kill $! 2>/dev/null; true`
	wrongPassword := "-X security.protocol=SASL_PLAINTEXT -X sasl.mechanism=PLAIN " +
		"-X sasl.username=" + lab.Spec.Security.User + " -X sasl.password=wrong"
	for _, listener := range listeners {
		for login, refusal := range map[string]string{
			"":            `Disconnected.*in state UP`,
			wrongPassword: `Invalid username or password|Unsupported SASL mechanism`,
		} {
			if login == "" && listener[1] == "CONTROLLER" {
				// kcat knows no request that a controller serves. The wrong password shows that it demands SASL.
				continue
			}
			args := []string{"exec", "ports", "--", "bash", "-c", firstOutcome, "kcat", "kafka1:" + listener[2]}
			args = append(args, strings.Fields(login)...)
			if got := s.Lab(args...); !regexp.MustCompile(refusal).MatchString(got) {
				s.t.Errorf("listener %s with %q: got %q", listener[1], login, got)
			}
		}
	}
}
