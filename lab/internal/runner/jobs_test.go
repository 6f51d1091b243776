package runner

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/testkit"
)

const (
	lostTaskmanager = "a.JobMasterException: TaskManager with id x is no longer reachable.\n\tat a"
	badInput        = "java.io.IOException: Bad record\n\tat a\nCaused by: a.JsonParseException: Boom\n\tat b"
)

// fakeFlink is a jobmanager with one job.
type fakeFlink struct {
	mu    sync.Mutex
	state string
	// exceptions are newest first, and each is one millisecond after the one before.
	exceptions []map[string]any
	down       bool
}

func (f *fakeFlink) throw(trace string, times int, state string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.state = state
	for range times {
		entry := map[string]any{"stacktrace": trace, "timestamp": len(f.exceptions) + 1, "location": "taskmanager1:1"}
		f.exceptions = slices.Insert(f.exceptions, 0, entry)
	}
}

func (f *fakeFlink) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var reply any
	switch {
	case f.down:
		w.WriteHeader(http.StatusForbidden)
	case r.URL.Path == "/jobs/overview":
		job := flink.Job{ID: "1", Name: "orders", State: f.state, Modified: int64(len(f.exceptions) + 1)}
		reply = map[string]any{"jobs": []flink.Job{job}}
	case r.URL.Path == "/jobs/1/exceptions":
		reply = map[string]any{"exceptionHistory": map[string]any{"entries": f.exceptions}}
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	_ = json.NewEncoder(w).Encode(reply)
}

// oneJob returns a job set that has started the job of a fake Flink, with faults in force on the broken services.
func oneJob(t *testing.T, broken ...string) (*jobSet, *fakeFlink) {
	t.Helper()
	fake := &fakeFlink{state: flink.Running}
	server := httptest.NewServer(fake)
	t.Cleanup(server.Close)
	lab := model.Services{{Name: "taskmanager1", Kind: model.KindFlink}, {Name: spec.KDC, Kind: model.KindKDC}}
	jobs := &jobSet{
		cluster: flink.NewCluster(server.URL), later: &laterSteps{},
		faults: &faults{model: lab, broken: map[string]string{}},
	}
	for _, service := range broken {
		jobs.faults.broken[service] = kill
	}
	jobs.adopt(t.Context(), "1", nil)
	return jobs, fake
}

// wantFailure checks that the job set fails with an exception of the job that has this text.
func wantFailure(t *testing.T, jobs *jobSet, text string) {
	t.Helper()
	err := jobs.check(t.Context(), jobs.list)
	if failure, ok := errors.AsType[*flink.Failure](err); !ok || !strings.Contains(failure.Trace, text) {
		t.Fatalf("got %v, want an exception with %q", err, text)
	}
}

func TestAnUnexplainedExceptionFailsEvenIfTheJobRunsAgain(t *testing.T) {
	jobs, fake := oneJob(t)
	testkit.Must(t, jobs.check(t.Context(), jobs.list))
	fake.throw(lostTaskmanager, 1, flink.Running)
	wantFailure(t, jobs, "no longer reachable")
}

func TestAFaultExplainsOnlyItsOwnExceptions(t *testing.T) {
	jobs, fake := oneJob(t, "taskmanager1")
	fake.throw(lostTaskmanager, 3*recoveryAttempts, flink.Restarting)
	testkit.Must(t, jobs.check(t.Context(), jobs.list))
	fake.throw(badInput, 1, flink.Restarting)
	fake.throw(lostTaskmanager, 1, flink.Restarting)
	wantFailure(t, jobs, "Boom")

	jobs, fake = oneJob(t, spec.KDC)
	fake.throw(lostTaskmanager, 1, flink.Restarting)
	wantFailure(t, jobs, "no longer reachable")
}

func TestAFaultDoesNotExplainAJobThatGivesUp(t *testing.T) {
	jobs, fake := oneJob(t, "taskmanager1")
	fake.throw(lostTaskmanager, 1, flink.Failed)
	wantFailure(t, jobs, "no longer reachable")
}

func TestAJobMustRecoverAfterAFault(t *testing.T) {
	jobs, fake := oneJob(t, "taskmanager1")
	clear(jobs.faults.broken)
	fake.throw(lostTaskmanager, recoveryAttempts, flink.Restarting)
	testkit.Must(t, jobs.check(t.Context(), jobs.list))
	fake.throw(lostTaskmanager, 1, flink.Restarting)
	wantFailure(t, jobs, "no longer reachable")
}

func TestALaterErrorStepAccountsOnlyForItsOwnException(t *testing.T) {
	jobs, fake := oneJob(t)
	jobs.later.steps = []Step{{Error: &Error{Contains: []string{"Boom"}}}}
	fake.throw(badInput, 1, flink.Restarting)
	testkit.Must(t, jobs.check(t.Context(), jobs.list))
	fake.throw(lostTaskmanager, 1, flink.Restarting)
	wantFailure(t, jobs, "no longer reachable")
}

func TestAJobmanagerThatDoesNotAnswerIsNoPass(t *testing.T) {
	jobs, fake := oneJob(t)
	fake.mu.Lock()
	fake.down = true
	fake.mu.Unlock()
	if jobs.afterRest(t.Context()) == nil {
		t.Error("the check has passed")
	}
}
