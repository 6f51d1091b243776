package flink

import (
	"context"
	"net/http"
	"sync"
	"time"

	"flinklab/lab/internal/wait"
)

const (
	// heartbeatInterval is much shorter than the ten idle minutes after which the gateway drops a session.
	heartbeatInterval = time.Minute
	// cleanupLimit limits cleanup that goes on after the caller's context has ended.
	cleanupLimit = 15 * time.Second
)

// Gateway is the /v2 API of Flink's SQL gateway.
type Gateway struct {
	api     rest
	cluster *Cluster
}

// NewGateway returns a client of the gateway at url, whose jobs run on cluster.
// It logs in as cluster does, and does not connect yet.
func NewGateway(url string, cluster *Cluster) *Gateway {
	return &Gateway{newREST("the SQL gateway", url, cluster.api.token), cluster}
}

// Ping succeeds if the gateway answers.
func (g *Gateway) Ping(ctx context.Context) error {
	return g.api.get(ctx, "/v2/info", nil)
}

// Session holds tables and settings from one statement to the next. It runs
// one statement at a time.
type Session struct {
	*Gateway
	path          string
	stopHeartbeat context.CancelFunc
	// plans holds the *Plan of each job that has been described, by id.
	plans sync.Map
}

// Open starts a session, and keeps it alive until Close.
func (g *Gateway) Open(ctx context.Context) (*Session, error) {
	var reply struct{ SessionHandle string }
	if err := g.api.call(ctx, http.MethodPost, "/v2/sessions", struct{}{}, &reply); err != nil {
		return nil, err
	}
	alive, stop := context.WithCancel(context.WithoutCancel(ctx))
	s := &Session{Gateway: g, path: "/v2/sessions/" + reply.SessionHandle, stopHeartbeat: stop}
	go s.keepAlive(alive)
	return s, nil
}

func (s *Session) keepAlive(ctx context.Context) {
	_ = wait.Watch(ctx, heartbeatInterval, func(ctx context.Context) error {
		// If the session is lost, the next statement says so.
		_ = s.api.call(ctx, http.MethodPost, s.path+"/heartbeat", nil, nil)
		return nil
	})
}

// Close ends the session, even if ctx has ended. The jobs of its INSERTs run on.
func (s *Session) Close(ctx context.Context) error {
	s.stopHeartbeat()
	ctx, cancel := wait.CleanupContext(ctx, cleanupLimit)
	defer cancel()
	return s.api.call(ctx, http.MethodDelete, s.path, nil, nil)
}

// Settings returns the session's options, or nothing if they cannot be shown.
func (s *Session) Settings(ctx context.Context) map[string]string {
	settings := map[string]string{}
	_, _ = s.Execute(ctx, "SET", Output{Row: func(row Row) bool {
		if cells := row.Cells(); len(cells) == 2 {
			settings[cells[0]] = cells[1]
		}
		return true
	}})
	return settings
}
