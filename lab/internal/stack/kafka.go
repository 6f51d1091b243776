package stack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/spec"
)

// Kafka returns a new client that logs in as lab's super user. The caller closes it.
func (l *Lab) Kafka() (*kafka.Client, error) {
	security, secrets := l.Spec.Security, l.Model.Secrets
	config := kafka.Config{
		Bootstrap: strings.Split(l.Model.HostBootstrap(), ","),
		Mechanism: security.Mechanism, User: spec.Admin, Password: secrets.Admin,
	}
	var err error
	if security.TLS() {
		if config.TLS, err = secrets.Certificates.AdminTLS(); err != nil {
			return nil, err
		}
	}
	switch {
	case security.SCRAM():
		config.Mechanism = "PLAIN" // No one has a SCRAM password until this client has stored it.
	case security.Kerberos():
		keytab, err := credentials.Keytab(spec.Admin, security.Realm, secrets.Admin)
		if err != nil {
			return nil, err
		}
		config.Kerberos = &kafka.Kerberos{
			Realm: security.Realm, ServiceName: security.ServiceName, Keytab: keytab,
			KDC: fmt.Sprint("127.0.0.1:", l.Model.Ports[spec.KDC]),
		}
	}
	return kafka.Connect(config)
}

// WithKafka calls use with a client.
// If Kafka has exited it says why at once, where the client would wait for its return.
func (l *Lab) WithKafka(ctx context.Context, use func(*kafka.Client) error) error {
	if err := checkKafkaAlive(ctx, l.Containers); err != nil {
		return err
	}
	client, err := l.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	return use(client)
}

// checkKafkaAlive fails, as Alive does, if every broker has exited, or the KDC that they need.
func checkKafkaAlive(ctx context.Context, c *Containers) error {
	containers, err := c.list(ctx)
	settings := c.lab.Spec
	brokers := settings.Kafka.Brokers
	for _, container := range containers {
		if !container.Ended() {
			continue
		}
		if slices.Contains(settings.Brokers(), container.Service) {
			brokers--
		}
		if brokers == 0 || container.Service == spec.KDC && settings.Security.Kerberos() {
			return c.whyExited(ctx, container)
		}
	}
	return err
}
