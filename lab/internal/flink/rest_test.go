package flink

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"flinklab/lab/internal/problem"
)

func TestAnswersOfTheProxyAreNotFailuresOfFlink(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
		kind       problem.Kind
	}{
		{http.StatusServiceUnavailable, "The service is down.", "does not answer", problem.Environment},
		{http.StatusBadGateway, "<html>", "does not answer", problem.Environment},
		{http.StatusUnauthorized, `{"errors":["no token"]}`, "does not take this lab's token", problem.Environment},
		{http.StatusServiceUnavailable, `{"errors":["no leader"]}`, "no leader", problem.Failure("").Kind},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if got := r.Header.Get("Authorization"); got != "Bearer secret" {
				t.Errorf("the login was %q", got)
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}))
		err := NewGateway(server.URL, NewCluster(server.URL).WithToken("secret")).Ping(t.Context())
		server.Close()
		if err == nil || problem.Of(err).Kind != c.kind || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
