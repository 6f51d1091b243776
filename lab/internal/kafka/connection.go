package kafka

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/apiversions"
)

const (
	clientID       = "lab"
	requestTimeout = 15 * time.Second
	// brokerTimeoutMs lets a broker give up, and say so, before the client does.
	brokerTimeoutMs = 10_000
	// trustedIdle is less than any broker takes to restart.
	trustedIdle  = time.Second
	aliveTimeout = 2 * time.Second
)

// connection carries one request at a time to one broker.
type connection struct {
	address  string
	socket   net.Conn
	wire     *protocol.Conn
	versions map[protocol.ApiKey]int16
	lastUsed time.Time
}

func (c *Client) dial(ctx context.Context, address string) (*connection, error) {
	conn, err := c.dialOnce(ctx, address)
	if errors.Is(err, ErrLoginRefused) && c.tickets != nil && c.tickets.forget() {
		// The broker's key may have changed since the ticket was issued.
		return c.dialOnce(ctx, address)
	}
	return conn, err
}

func (c *Client) dialOnce(ctx context.Context, address string) (*connection, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	target := address
	if host == "localhost" {
		// Labs publish on IPv4 only, and another program may own the same port on ::1.
		target = net.JoinHostPort("127.0.0.1", port)
	}
	dialer := net.Dialer{Timeout: requestTimeout}
	socket, err := dialer.DialContext(ctx, "tcp", target)
	if err != nil {
		return nil, err
	}
	conn := &connection{address: address, socket: socket, wire: protocol.NewConn(c.encrypt(socket, host), clientID)}
	err = conn.within(ctx, requestTimeout, func(conn *connection) error {
		if err := conn.agreeOnVersions(); err != nil {
			return markTLSRefusal(err)
		}
		return c.logIn(ctx, conn, host)
	})
	if err != nil {
		return nil, err
	}
	return conn, nil
}

func (c *Client) encrypt(socket net.Conn, host string) net.Conn {
	if c.config.TLS == nil {
		return socket
	}
	config := c.config.TLS.Clone()
	if config.ServerName == "" {
		config.ServerName = host
	}
	return tls.Client(socket, config)
}

// markTLSRefusal tells a certificate that either side rejects from a broker that is down.
func markTLSRefusal(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	alert, _ := errors.AsType[*net.OpError](err)
	if untrusted || alert != nil && alert.Op == "remote error" {
		return fmt.Errorf("%w: %w", ErrLoginRefused, err)
	}
	return err
}

func (conn *connection) agreeOnVersions() error {
	response, err := roundTrip[*apiversions.Response](conn, &apiversions.Request{})
	if err != nil {
		return err
	}
	conn.versions = map[protocol.ApiKey]int16{}
	for _, offered := range response.ApiKeys {
		key := protocol.ApiKey(offered.ApiKey)
		newest := offered.MaxVersion
		if key == protocol.CreateAcls || key == protocol.DeleteAcls || key == protocol.DescribeAcls {
			newest = min(newest, prefixACLVersion)
		}
		conn.versions[key] = key.SelectVersion(offered.MinVersion, newest)
	}
	conn.wire.SetVersions(conn.versions)
	return brokerError(response.ErrorCode, "")
}

// alive finds out whether the broker went away while the connection was idle.
// Finding out by a write would leave it in doubt whether the write arrived.
func (conn *connection) alive(ctx context.Context) bool {
	return time.Since(conn.lastUsed) < trustedIdle ||
		conn.within(ctx, aliveTimeout, (*connection).agreeOnVersions) == nil
}

// within cuts work short after limit or when ctx ends. It closes the connection on any failure.
func (conn *connection) within(ctx context.Context, limit time.Duration, work func(*connection) error) error {
	stop := context.AfterFunc(ctx, conn.close)
	err := conn.socket.SetDeadline(time.Now().Add(limit))
	if err == nil {
		err = work(conn)
	}
	if !stop() {
		err = context.Cause(ctx)
	}
	if err == nil {
		return nil
	}
	conn.close()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the broker at %s closed the connection", conn.address)
	}
	return fmt.Errorf("the broker at %s: %w", conn.address, err)
}

func (conn *connection) close() { _ = conn.socket.Close() }

func roundTrip[Response protocol.Message](conn *connection, request protocol.Message) (Response, error) {
	message, err := conn.wire.RoundTrip(request)
	response, _ := message.(Response)
	return response, err
}
