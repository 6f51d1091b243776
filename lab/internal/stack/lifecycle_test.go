package stack

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/render"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/testkit"
)

const orderedServices = `services:
  postgres: {}
  seed: {image: seed, once: true, after: [postgres, kafka]}
  api: {image: api, after: [seed], hosts: [api.corp.example]}
  client: {image: client, after: [flink]}
`

// awaitFake waits for a lab whose services pass their probes at once.
func awaitFake(t *testing.T, lab *Lab, fake *fakeRuntime) error {
	t.Helper()
	check := func(ctx context.Context, service *model.Service) error {
		if service.Once {
			if err := (prober{containers: lab.Containers}).check(ctx, service); err != nil {
				return err
			}
		}
		fake.record("ready " + probeName(service))
		return nil
	}
	provision := func(context.Context) error { fake.record("topics"); return nil }
	r := &readiness{
		containers: lab.Containers, check: check, held: lab.Model.Services.Where(isHeld).Names(),
		afterProbe: map[model.Protocol]func(context.Context) error{model.Kafka: provision},
	}
	return r.await(t.Context())
}

func TestAServiceStartsOnlyAfterThoseThatItWaitsFor(t *testing.T) {
	lab, fake := fakeLab(t, orderedServices)
	fake.exitCodes["seed"] = 0
	fake.set("api", runtime.Exited, 143) // as a restart leaves it
	testkit.Must(t, awaitFake(t, lab, fake))
	fake.inOrder(t, "ready postgres", "start seed", "ready seed", "start api", "ready api")
	fake.inOrder(t, "ready Kafka", "topics", "start seed")
	fake.inOrder(t, "ready Flink", "start client")
}

func TestAFailedTaskEndsTheWaitAndStartsNothingAfterIt(t *testing.T) {
	lab, fake := fakeLab(t, orderedServices)
	fake.exitCodes["seed"] = 3
	err := awaitFake(t, lab, fake)
	testkit.Equal(t, fmt.Sprint(err), "seed exited with status 3: the last words of seed")
	testkit.Equal(t, slices.Contains(fake.events, "start api"), false)
}

func TestOnlyATaskMayExit(t *testing.T) {
	lab, fake := fakeLab(t, orderedServices)
	fake.set("seed", runtime.Exited, 0)
	fake.set("added-by-hand", runtime.Exited, 1)
	testkit.Must(t, lab.Containers.Alive(t.Context()))
	fake.set("api", runtime.Exited, 0)
	testkit.Equal(t, lab.Containers.Alive(t.Context()) != nil, true)
	testkit.Must(t, lab.Containers.Alive(t.Context(), "api"))
}

func TestDownLetsServicesWithDataStopAndPurgeDoesNot(t *testing.T) {
	const labFile = "flink: 1.17\nkafka: 1.1\nservices: {postgres: {}}"
	lab, fake := fakeLab(t, labFile)
	testkit.Must(t, lab.Containers.removeAll(t.Context(), true))
	fake.inOrder(t, "stop kafka1", "stop zookeeper", "remove kafka1", "destroy, keeping data: true")
	fake.inOrder(t, "stop postgres", "remove postgres")
	testkit.Equal(t, slices.Contains(fake.events, "stop jobmanager"), false)

	lab, fake = fakeLab(t, labFile)
	testkit.Must(t, lab.Containers.removeAll(t.Context(), false))
	fake.inOrder(t, "remove postgres", "destroy, keeping data: false")
	testkit.Equal(t, slices.Contains(fake.events, "stop postgres"), false)
}

func TestAJobmanagerIsKilledSoThatItKeepsItsCheckpoints(t *testing.T) {
	lab, fake := fakeLab(t, "version: 1")
	containers, err := lab.Containers.find(t.Context(), spec.Jobmanager)
	testkit.Must(t, err)
	testkit.Must(t, lab.Containers.stop(t.Context(), containers))
	testkit.Equal(t, fake.events, []string{"kill jobmanager"})
}

func TestAServiceGetsAllItsNamesBack(t *testing.T) {
	lab, fake := fakeLab(t, orderedServices)
	testkit.Must(t, lab.Faults.Cut(t.Context(), "api"))
	testkit.Must(t, lab.Faults.Reconnect(t.Context(), "api"))
	testkit.Equal(t, fake.events, []string{"name api[]", "name api[api api.corp.example]"})
}

func TestAChangedFileReplacesOnlyTheContainersThatUseIt(t *testing.T) {
	lab, _ := fakeLab(t, "services: {postgres: {}}")
	lab.Model.Sources = model.Sources{FlinkHome: ".", Images: map[string]string{}}
	// The error is that of the missing /opt/flink, which the launchers do not depend on.
	wanted, _ := render.Files(lab.Model)
	containers, err := lab.Containers.list(t.Context())
	testkit.Must(t, err)
	for changed, want := range map[string][]string{
		"launch/kdc.sh":                           {"kdc"},
		"launch/jvm.sh":                           {"jobmanager", "kafka1", "sql-client", "taskmanager1"},
		"launch/token":                            {"ports"},
		"postgres/lab/start.sh":                   {"postgres"},
		"taskmanager1/lib/udf.jar":                {"taskmanager1"},
		"jobmanager/secrets/postgres-options.sql": nil,
		"launch/archives/flink.jsa":               nil,
		"secrets/env.sh":                          nil,
	} {
		var got []string
		for _, container := range outdated(containers, []string{changed}, wanted.Launched) {
			got = append(got, container.Service)
		}
		slices.Sort(got)
		testkit.Equal(t, got, want)
	}
}

func TestEachPortKeepsItsNumberWhenAServiceIsAdded(t *testing.T) {
	lab, _ := fakeLab(t, "services: {api: {image: api, ports: [80, 443]}}")
	lab.Model.Ports = map[string]int{spec.Jobmanager: 1, spec.KDC: 2, "removed": 3}
	containers, err := lab.Containers.list(t.Context())
	testkit.Must(t, err)
	testkit.Must(t, choosePorts(lab.Model, containers))
	ports := lab.Model.Ports
	testkit.Equal(t, []int{ports[spec.Jobmanager], ports[spec.KDC], ports["removed"]}, []int{1, 2, 0})
	published := ServerPorts(lab.Model, "api")
	testkit.Equal(t, []int{published[0].Port, published[1].Port}, []int{80, 443})
	testkit.Equal(t, published[0].Address != published[1].Address, true)
}
