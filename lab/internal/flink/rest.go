// Package flink talks to a Flink cluster, 1.17 or later: to the jobmanager's
// REST API through Cluster, and to the SQL gateway through Gateway.
package flink

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"flinklab/lab/internal/problem"
)

const (
	// requestLimit bounds one request. Slow work is asynchronous in both APIs,
	// so only a frozen server takes this long.
	requestLimit = 30 * time.Second
	// maxErrorBytes is far above the longest chain of Java stack traces.
	maxErrorBytes = 4 << 20
)

// rest is a client of one of Flink's JSON APIs.
type rest struct {
	server string // as a message names it
	url    string
	token  string
	client *http.Client
}

// transport lets all clients reuse each other's connections. It ignores http_proxy: the server is on this machine.
var transport = &http.Transport{IdleConnTimeout: 30 * time.Second, MaxIdleConnsPerHost: 16, DisableCompression: true}

func newREST(server, url, token string) rest {
	return rest{
		server: server,
		url:    strings.TrimSuffix(url, "/"),
		token:  token,
		client: &http.Client{Transport: transport, Timeout: requestLimit},
	}
}

// statusError is a server's answer that is not a success.
type statusError struct {
	status int
	cause  string
}

func (e *statusError) Error() string { return e.cause }

func hasStatus(err error, status int) bool {
	e, ok := errors.AsType[*statusError](err)
	return ok && e.status == status
}

func (r rest) get(ctx context.Context, path string, reply any) error {
	return r.call(ctx, http.MethodGet, path, nil, reply)
}

// call sends body, and decodes the answer into reply. Either may be nil.
func (r rest) call(ctx context.Context, method, path string, body, reply any) error {
	request, err := r.request(ctx, method, path, body)
	if err != nil {
		return err
	}
	response, err := r.client.Do(request)
	if err != nil {
		return r.noAnswer(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode >= http.StatusMultipleChoices {
		return r.errorFrom(ctx, response)
	}
	answer, err := io.ReadAll(response.Body)
	if err == nil && reply != nil {
		err = json.Unmarshal(answer, reply)
	}
	if err != nil {
		return r.noAnswer(ctx, err)
	}
	return nil
}

func (r rest) request(ctx context.Context, method, path string, body any) (*http.Request, error) {
	var encoded []byte
	if body != nil {
		var err error
		if encoded, err = json.Marshal(body); err != nil {
			return nil, fmt.Errorf("encode a request to %s: %w", r.server, err)
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, r.url+path, bytes.NewReader(encoded))
	if err != nil {
		return nil, fmt.Errorf("make a request to %s: %w", r.server, err)
	}
	request.Header.Set("Content-Type", "application/json")
	if r.token != "" {
		request.Header.Set("Authorization", "Bearer "+r.token)
	}
	return request, nil
}

func (r rest) noAnswer(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return problem.Env("%s does not answer: %w", r.server, err).Try("See `lab status` and `lab logs`.")
}

// errorFrom turns an error page, a list of messages and stack traces, into its root cause.
func (r rest) errorFrom(ctx context.Context, response *http.Response) error {
	if response.StatusCode == http.StatusUnauthorized {
		return problem.Env("%s does not take this lab's token", r.server).
			Try("Run `lab up` to put the lab's files in order.")
	}
	var page struct{ Errors []string }
	err := json.NewDecoder(io.LimitReader(response.Body, maxErrorBytes)).Decode(&page)
	if err != nil || len(page.Errors) == 0 {
		// Flink's own errors are JSON, so these come from the proxy.
		if response.StatusCode >= http.StatusBadGateway && response.StatusCode <= http.StatusGatewayTimeout {
			return r.noAnswer(ctx, errors.New("the lab's proxy cannot reach it"))
		}
		return problem.Env("%w", &statusError{response.StatusCode, r.server + " answered " + response.Status})
	}
	trace := page.Errors[len(page.Errors)-1]
	trace = strings.TrimPrefix(trace, "<Exception on server side:\n")
	trace = strings.TrimSpace(strings.TrimSuffix(trace, "End of exception on server side>"))
	return withTrace(&statusError{response.StatusCode, RootCause(trace)}, trace)
}

func withTrace(cause error, trace string) error {
	return problem.Failure("%w", cause).WithLog(trace)
}
