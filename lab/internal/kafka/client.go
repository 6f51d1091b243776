// Package kafka is lab's own Kafka client. It logs in as any client must.
//
// It speaks through kafka-go's protocol packages and not its Transport, which
// answers from a metadata cache and backs off: both cost time while a broker starts.
package kafka

import (
	"context"
	"crypto/tls"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/segmentio/kafka-go/protocol"

	"flinklab/lab/internal/problem"
)

// ErrLoginRefused is in the chain of an error when a broker or the KDC refused the credentials.
var ErrLoginRefused = errors.New("the login was refused")

// Config says where the brokers are and how to log in.
type Config struct {
	// Bootstrap holds host:port addresses. Under Kerberos, the host names the service principal.
	Bootstrap []string
	TLS       *tls.Config
	// Mechanism is PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or GSSAPI, and empty without SASL.
	Mechanism string
	User      string
	Password  string
	Kerberos  *Kerberos
}

// Client talks to one cluster, and is safe for concurrent use. Except for
// Brokers, its methods ride out a broker that restarts or a leader that moves.
type Client struct {
	config  Config
	tickets *tickets
	// answered is the index of the bootstrap address that answered last.
	answered atomic.Int32

	mutex  sync.Mutex
	idle   map[string][]*connection
	closed bool
}

// Connect checks the configuration. Connections are made when they are needed.
func Connect(config Config) (*Client, error) {
	if len(config.Bootstrap) == 0 {
		return nil, errors.New("the Kafka client has no broker address")
	}
	c := &Client{config: config, idle: map[string][]*connection{}}
	var err error
	switch config.Mechanism {
	case "", plain, scram256, scram512:
	case kerberosV5:
		c.tickets, err = newTickets(config.User, config.Kerberos)
	default:
		err = problem.Unknown("SASL mechanism", config.Mechanism, []string{plain, scram256, scram512, kerberosV5})
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Close closes the client's connections.
func (c *Client) Close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, connections := range c.idle {
		for _, idle := range connections {
			idle.close()
		}
	}
	c.idle, c.closed = nil, true
}

// ask sends one request to the broker at address.
func ask[Response protocol.Message](ctx context.Context, c *Client, address string, request protocol.Message) (response Response, err error) {
	err = c.with(ctx, address, func(conn *connection) error {
		response, err = roundTrip[Response](conn, request)
		return err
	})
	return response, err
}

// with lends work a connection that is logged in. It is used again unless work
// fails with something other than the broker's refusal.
func (c *Client) with(ctx context.Context, address string, work func(*connection) error) error {
	conn := c.takeIdle(address)
	for conn != nil && !conn.alive(ctx) {
		conn = c.takeIdle(address)
	}
	if conn == nil {
		var err error
		if conn, err = c.dial(ctx, address); err != nil {
			return err
		}
	}
	var refused error
	err := conn.within(ctx, requestTimeout, func(conn *connection) error {
		err := work(conn)
		if _, answered := errors.AsType[refusal](err); answered {
			refused, err = err, nil
		}
		return err
	})
	if err != nil {
		return err
	}
	c.putIdle(conn)
	return refused
}

func (c *Client) takeIdle(address string) *connection {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	idle := c.idle[address]
	if len(idle) == 0 {
		return nil
	}
	c.idle[address] = idle[:len(idle)-1]
	return idle[len(idle)-1]
}

func (c *Client) putIdle(conn *connection) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.closed {
		conn.close()
		return
	}
	conn.lastUsed = time.Now()
	c.idle[conn.address] = append(c.idle[conn.address], conn)
}
