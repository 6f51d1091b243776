package render

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/services"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/workdir"
)

const formatOne = `x-service: &service {pull_policy: never}
x-network: &network {internal: true}
services:
  # mine
  cache: {image: "redis:7"}
  ports:
    <<: *service
    image: services-image
    entrypoint: [bash, /lab/forward.sh]
networks:
  lab: LAB
  published:
`

func oldLab(t *testing.T) model.Lab {
	t.Helper()
	lab := model.Lab{Name: "old", Dir: "/labs/old", Spec: spec.Lab{Flink: spec.Flink{Taskmanagers: 1}}}
	testkit.Must(t, services.Declare(&lab))
	return lab
}

func TestMakePrivate(t *testing.T) {
	lab := oldLab(t)
	for network, wantRouter := range map[string]bool{
		"{internal: true}":  false,
		"{internal: false}": true,
		"":                  true,
		"*network":          false,
		"{<<: *network}":    false,
		"{internal: true, driver_opts: {com.docker.network.driver.mtu: 1400}}": false,
	} {
		once, err := makePrivate(lab, []byte(strings.Replace(formatOne, "LAB", network, 1)))
		testkit.Must(t, err)
		var got struct {
			Services map[string]struct {
				Image      string
				Entrypoint []string
			}
			Networks map[string]struct {
				Internal bool
				Options  map[string]string `yaml:"driver_opts"`
			}
		}
		testkit.Must(t, yaml.Unmarshal(once, &got))
		_, hasRouter := got.Services[spec.Router]
		closed := got.Networks["lab"].Options["com.docker.network.bridge.inhibit_ipv4"] == "true"
		guarded := got.Services[spec.Ports].Entrypoint[1] == "/lab/ports.sh"
		kept := got.Services["cache"].Image == "redis:7" && strings.Contains(string(once), "# mine") &&
			got.Networks["lab"].Internal != wantRouter &&
			strings.Contains(string(once), "1400") == strings.Contains(network, "1400")
		if !closed || !guarded || !kept || hasRouter != wantRouter {
			t.Errorf("%q gave:\n%s", network, once)
		}
		if twice, err := makePrivate(lab, once); err != nil || string(twice) != string(once) {
			t.Errorf("%q, upgraded again, gave %v:\n%s", network, err, twice)
		}
	}
	for _, broken := range []string{"", "services: [", "- a list"} {
		if _, err := makePrivate(lab, []byte(broken)); err == nil {
			t.Errorf("%q was accepted", broken)
		}
	}
}

func TestUpgradeAddsOnlyNewOptionsThatTheUserHasNotSet(t *testing.T) {
	const option = "metrics.fetcher.update-interval: "
	wanted := workdir.File{Name: "jobmanager/conf/config.yaml", Content: []byte("deleted: 1\n" + option + "20\n")}
	for edited, want := range map[string]string{
		"mine: 1\n":    "mine: 1\n" + option + "20\n",
		option + "7\n": option + "7\n",
	} {
		if got, err := Upgrade(new(oldLab(t)), wanted, []byte(edited)); err != nil || string(got) != want {
			t.Errorf("%q gave %q, %v", edited, got, err)
		}
	}
}
