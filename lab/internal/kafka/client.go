// Package kafka is lab's own Kafka client. It logs in as any client must.
//
// It uses kafka-go's protocol packages, but not its Transport. That answers from a metadata cache
// and backs off after errors, and both waste time while a broker starts.
package kafka

import (
	"crypto/tls"
	"errors"
	"sync/atomic"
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

// Client talks to one cluster, and is safe for concurrent use. All methods except
// Brokers retry while a broker restarts or a leader moves.
type Client struct {
	config Config
	pool   *pool
	// lastBootstrap is the index of the bootstrap address that answered last.
	lastBootstrap atomic.Int32
}

// Connect checks the configuration. Connections are made when they are needed.
func Connect(config Config) (*Client, error) {
	if len(config.Bootstrap) == 0 {
		return nil, errors.New("the Kafka client has no broker address")
	}
	dialer, err := newDialer(config)
	if err != nil {
		return nil, err
	}
	return &Client{config: config, pool: newPool(dialer)}, nil
}

// Close closes the client's connections.
func (c *Client) Close() { c.pool.close() }
