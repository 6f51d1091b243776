package flink

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// fake plays a gateway and a jobmanager with one job, for the orders of events
// that a real cluster gives only by chance.
type fake struct {
	// pages are the statement's answers in order, and states the job's. The last of each repeats.
	pages, states []string
	exceptions    int
	// options is the WITH clause of the one table that the job reads.
	options string
	// onFetch runs before each answer about the statement.
	onFetch func()

	mu        sync.Mutex
	cancelled bool
	tokens    []int
}

const (
	notReady  = `{"resultType":"NOT_READY"}`
	inserted  = `{"resultType":"PAYLOAD","resultKind":"SUCCESS_WITH_CONTENT","jobID":"j"}`
	endOfRows = `{"resultType":"EOS"}`
	deploying = `"state":"RUNNING","tasks":{"total":2,"running":1}`
	working   = `"state":"RUNNING","tasks":{"total":2,"running":2}`
)

func queryPage(rows string) string {
	return `{"resultType":"PAYLOAD","resultKind":"SUCCESS_WITH_CONTENT","isQueryResult":true,"jobID":"j","results":{
		"columns":[{"name":"price","logicalType":{"type":"DECIMAL","scale":2}}],"data":[` + rows + `]}}`
}

func take(answers *[]string) string {
	answer := (*answers)[0]
	if len(*answers) > 1 {
		*answers = (*answers)[1:]
	}
	return answer
}

func (f *fake) open(t *testing.T) *Session {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		answer := f.answer(r)
		if strings.HasPrefix(answer, `{"errors"`) {
			w.WriteHeader(http.StatusInternalServerError)
		}
		_, _ = fmt.Fprint(w, answer)
	}))
	t.Cleanup(server.Close)
	session, err := NewGateway(server.URL, NewCluster(server.URL)).Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close(t.Context()) })
	return session
}

func (f *fake) answer(r *http.Request) string {
	_, token, isResult := strings.Cut(r.URL.Path, "/result/")
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/statements"):
		var body struct{ Statement string }
		_ = json.NewDecoder(r.Body).Decode(&body)
		return `{"operationHandle":"` + strings.Fields(body.Statement)[0] + `"}`
	case isResult && strings.Contains(path, "/SHOW/"):
		ddl := "CREATE TABLE t WITH (\n" + f.options + "\n)"
		return fmt.Sprintf(`{"resultType":"EOS","results":{"data":[{"fields":[%q]}]}}`, ddl)
	case isResult:
		if f.onFetch != nil {
			f.onFetch()
		}
		number, _ := strconv.Atoi(token)
		f.tokens = append(f.tokens, number)
		return take(&f.pages)
	case r.Method == http.MethodPatch:
		f.cancelled, f.states = true, []string{`"state":"CANCELED"`}
	case path == "/jobs/overview":
		return `{"jobs":[{"jid":"j","name":"copy",` + take(&f.states) + `}]}`
	case path == "/jobs/j/plan":
		const description = "[1]:TableSourceScan(table=[[c, d, t]], fields=[a])<br/>+- Sink<br/>"
		return `{"plan":{"type":"STREAMING","nodes":[{"description":"` + description + `"}]}}`
	case path == "/jobs/j/exceptions":
		const trace = `a.Outer: x\nCaused by: a.Inner: boom\n\tat x`
		entry := `{"stacktrace":"` + trace + `","taskManagerId":"taskmanager2:4000-ab12"},`
		return `{"exceptionHistory":{"entries":[` + strings.TrimSuffix(strings.Repeat(entry, f.exceptions), ",") + `]}}`
	}
	return `{"sessionHandle":"s"}`
}
