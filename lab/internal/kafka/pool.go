package kafka

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/segmentio/kafka-go/protocol"
)

// pool keeps idle connections for reuse, by the broker's address. It is safe for concurrent use.
type pool struct {
	dialer *dialer

	mutex  sync.Mutex
	idle   map[string][]*connection
	closed bool
}

func newPool(dialer *dialer) *pool {
	return &pool{dialer: dialer, idle: map[string][]*connection{}}
}

// call sends one request to the broker at address.
func call[Response protocol.Message](
	ctx context.Context, p *pool, address string, request protocol.Message,
) (response Response, err error) {
	err = p.withConnection(ctx, address, func(conn *connection) error {
		response, err = roundTrip[Response](conn, request)
		return err
	})
	return response, err
}

// withConnection runs work on a connection that is logged in. If work succeeds, or fails with an error code
// from the broker, the connection goes back to the pool. After any other error it is closed.
func (p *pool) withConnection(ctx context.Context, address string, work func(*connection) error) error {
	conn, err := p.get(ctx, address)
	if err != nil {
		return err
	}
	var brokerErr error
	err = conn.withTimeout(ctx, requestTimeout, func(conn *connection) error {
		err := work(conn)
		if _, fromBroker := errors.AsType[responseError](err); fromBroker {
			brokerErr = err
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	p.putIdle(conn)
	return brokerErr
}

// get returns an idle connection that still works, or else a new one.
func (p *pool) get(ctx context.Context, address string) (*connection, error) {
	for {
		conn := p.takeIdle(address)
		if conn == nil {
			return p.dialer.dial(ctx, address)
		}
		if conn.alive(ctx) {
			return conn, nil
		}
	}
}

func (p *pool) takeIdle(address string) *connection {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	idle := p.idle[address]
	if len(idle) == 0 {
		return nil
	}
	p.idle[address] = idle[:len(idle)-1]
	return idle[len(idle)-1]
}

func (p *pool) putIdle(conn *connection) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		conn.close()
		return
	}
	conn.lastUsed = time.Now()
	p.idle[conn.address] = append(p.idle[conn.address], conn)
}

func (p *pool) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, connections := range p.idle {
		for _, idle := range connections {
			idle.close()
		}
	}
	p.idle, p.closed = nil, true
}
