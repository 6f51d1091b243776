package stack

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/workdir"
)

// fakeRuntime keeps containers in memory, and records what is done to them.
// It tests the order of lab's own actions; the end-to-end tests have the real runtime.
type fakeRuntime struct {
	runtime.Runtime
	mutex      sync.Mutex
	containers map[string]runtime.Container
	events     []string
	// exitCodes holds the services that exit as soon as they start.
	exitCodes map[string]int
}

// fakeLab returns a lab whose containers all run, except those that are held back.
func fakeLab(t *testing.T, labFile string) (*Lab, *fakeRuntime) {
	t.Helper()
	testkit.InFolder(t, "lab.yaml", labFile)
	settings, _, err := labfile.Load("lab.yaml", labfile.Overrides{})
	testkit.Must(t, err)
	fake := &fakeRuntime{containers: map[string]runtime.Container{}, exitCodes: map[string]int{}}
	host := &Host{Home: t.TempDir(), Runtime: func(workdir.Dir) runtime.Runtime { return fake }}
	folder := workdir.Dir(filepath.Join(host.Home, "test"))
	lab, err := host.newLab("test", folder, state{Format: stateFormat, Spec: settings, Secrets: credentials.New()})
	testkit.Must(t, err)
	for _, service := range lab.Model.Services {
		container := runtime.Container{Service: service.Name, State: runtime.Running, Connected: true}
		if isHeld(service) {
			container.State = runtime.Created
		}
		fake.containers[service.Name] = container
	}
	return lab, fake
}

func (f *fakeRuntime) record(event string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.events = append(f.events, event)
}

func (f *fakeRuntime) set(service string, state runtime.State, exitCode int) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.containers[service] = runtime.Container{Service: service, State: state, ExitCode: exitCode, Connected: true}
}

// inOrder fails unless all these events happened, in this order.
func (f *fakeRuntime) inOrder(t *testing.T, events ...string) {
	t.Helper()
	last := -1
	for _, event := range events {
		at := slices.Index(f.events, event)
		if at <= last {
			t.Errorf("want %q in this order, got %q", events, f.events)
			return
		}
		last = at
	}
}

func (f *fakeRuntime) Containers(context.Context) ([]runtime.Container, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Collect(maps.Values(f.containers)), nil
}

func (f *fakeRuntime) Start(_ context.Context, c runtime.Container) error {
	f.record("start " + c.Service)
	if code, exits := f.exitCodes[c.Service]; exits {
		f.set(c.Service, runtime.Exited, code)
	} else {
		f.set(c.Service, runtime.Running, 0)
	}
	return nil
}

func (f *fakeRuntime) Stop(_ context.Context, c runtime.Container, grace time.Duration) error {
	if grace == 0 {
		f.record("kill " + c.Service)
	} else {
		f.record("stop " + c.Service)
	}
	return nil
}

func (f *fakeRuntime) Remove(_ context.Context, c runtime.Container) error {
	f.record("remove " + c.Service)
	return nil
}

func (f *fakeRuntime) SetNames(_ context.Context, c runtime.Container, names []string) error {
	f.record(fmt.Sprint("name ", c.Service, names))
	return nil
}

func (f *fakeRuntime) Destroy(_ context.Context, keepData bool) error {
	f.record(fmt.Sprint("destroy, keeping data: ", keepData))
	return nil
}

func (f *fakeRuntime) Logs(_ context.Context, c runtime.Container, _ runtime.LogOptions, w io.Writer) error {
	_, err := fmt.Fprintln(w, "the last words of", c.Service)
	return err
}
