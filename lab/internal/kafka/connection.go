package kafka

import (
	"context"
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
	// A connection that was idle for less than trustedIdle is not checked: no broker restarts that quickly.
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

func (conn *connection) negotiateVersions() error {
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

// alive checks that the broker did not go away while the connection was idle.
// If a failed produce request showed it instead, nobody would know whether the records had arrived.
func (conn *connection) alive(ctx context.Context) bool {
	return time.Since(conn.lastUsed) < trustedIdle ||
		conn.withTimeout(ctx, aliveTimeout, (*connection).negotiateVersions) == nil
}

// withTimeout runs work, and interrupts it after limit or when ctx ends. It closes the connection on any failure.
func (conn *connection) withTimeout(ctx context.Context, limit time.Duration, work func(*connection) error) error {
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
