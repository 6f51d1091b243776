package report

import (
	"encoding/xml"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/spec"
)

var update = flag.Bool("update", false, "redraw docs/lab.svg")

func drawn(t *testing.T, settings spec.Lab) string {
	t.Helper()
	lab, err := labfile.Resolve(settings, labfile.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	svg, err := Picture(runner.Describe("", lab))
	if err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil {
		t.Fatalf("the picture cannot stand alone: %v", err)
	}
	return string(svg)
}

func TestPictureInDocsIsCurrent(t *testing.T) {
	const path = "../../../docs/lab.svg"
	topics := []spec.Topic{{Name: "orders"}, {Name: "alerts"}}
	want := drawn(t, spec.Lab{Preset: "kerberos", Kafka: spec.Kafka{Topics: topics}})
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("docs/lab.svg is out of date (%v): run this test with -update", err)
	}
}

func TestPictureShowsEveryServiceAndSomeTopics(t *testing.T) {
	lab := spec.Lab{
		Preset: "sasl-plain",
		Flink:  spec.Flink{Version: "1.17.1", Taskmanagers: 3},
		Kafka:  spec.Kafka{Version: "1.1.1", Brokers: 3},
	}
	for i := range 20 {
		lab.Kafka.Topics = append(lab.Kafka.Topics, spec.Topic{Name: fmt.Sprint(i, "-has-a-very-long-name")})
	}
	svg := drawn(t, lab)
	mustHold(t, svg, ">taskmanager3<", ">kafka3<", ">zookeeper<", ">Kafka 1.1.1<", ">PLAIN<")
	mustHold(t, svg, ">4-has-a-very-lon…<", ">15 more topics<")
	if strings.Contains(svg, ">kdc<") {
		t.Error("a lab without Kerberos has a KDC")
	}
}

func TestPictureShowsFurtherServicesInsideTheirFrame(t *testing.T) {
	for _, count := range []int{1, 5, 6, 32} {
		lab := runner.Lab{Services: []runner.Service{{Name: "jobmanager", Kind: "flink"}, {Name: "kdc", Kind: "kdc"}}}
		for i := range count {
			lab.Services = append(lab.Services, runner.Service{Name: fmt.Sprint("server", i), Kind: "own"})
		}
		svg, err := Picture(lab)
		if err != nil {
			t.Fatal(err)
		}
		mustHold(t, string(svg), ">server0<", fmt.Sprintf(">server%d<", count-1))
		const frameWidth = 796
		p := arrange(lab)
		if len(p.Servers) != count || p.Total < p.Height+p.ServersHeight {
			t.Errorf("%d services: %d are drawn, in a height of %d", count, len(p.Servers), p.Total)
		}
		for _, c := range p.Servers {
			if c.X+cellWidth > frameWidth || c.Y+cellHeight > p.ServersHeight {
				t.Errorf("%d services: %s is outside the frame", count, c.Label)
			}
		}
	}
}
