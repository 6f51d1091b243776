package kafka

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"

	"github.com/segmentio/kafka-go/protocol"

	"flinklab/lab/internal/problem"
)

// dialer opens connections to brokers, and logs in on them.
type dialer struct {
	config  Config
	tickets *tickets // nil without Kerberos
}

func newDialer(config Config) (*dialer, error) {
	switch config.Mechanism {
	case "", plain, scram256, scram512:
		return &dialer{config: config}, nil
	case kerberosV5:
		tickets, err := newTickets(config.User, config.Kerberos)
		if err != nil {
			return nil, err
		}
		return &dialer{config: config, tickets: tickets}, nil
	}
	return nil, problem.Unknown("SASL mechanism", config.Mechanism, []string{plain, scram256, scram512, kerberosV5})
}

func (d *dialer) dial(ctx context.Context, address string) (*connection, error) {
	conn, err := d.dialOnce(ctx, address)
	if errors.Is(err, ErrLoginRefused) && d.tickets != nil && d.tickets.forget() {
		// The broker's key may have changed since the ticket was issued.
		return d.dialOnce(ctx, address)
	}
	return conn, err
}

func (d *dialer) dialOnce(ctx context.Context, address string) (*connection, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	target := address
	if host == "localhost" {
		// Labs publish on IPv4 only, and another program may own the same port on ::1.
		target = net.JoinHostPort("127.0.0.1", port)
	}
	tcp := net.Dialer{Timeout: requestTimeout}
	socket, err := tcp.DialContext(ctx, "tcp", target)
	if err != nil {
		return nil, err
	}
	conn := &connection{address: address, socket: socket, wire: protocol.NewConn(d.encrypt(socket, host), clientID)}
	err = conn.withTimeout(ctx, requestTimeout, func(conn *connection) error {
		if err := conn.negotiateVersions(); err != nil {
			return markTLSRefusal(err)
		}
		return d.logIn(ctx, conn, host)
	})
	if err != nil {
		return nil, err
	}
	return conn, nil
}

func (d *dialer) encrypt(socket net.Conn, host string) net.Conn {
	if d.config.TLS == nil {
		return socket
	}
	config := d.config.TLS.Clone()
	if config.ServerName == "" {
		config.ServerName = host
	}
	return tls.Client(socket, config)
}

// markTLSRefusal adds ErrLoginRefused if either side rejected a certificate, and not if the broker is down.
func markTLSRefusal(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	alert, _ := errors.AsType[*net.OpError](err)
	if untrusted || alert != nil && alert.Op == "remote error" {
		return fmt.Errorf("%w: %w", ErrLoginRefused, err)
	}
	return err
}
