package stack

import (
	"encoding/json"
	"testing"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/workdir"
)

// An empty list of ACLs allows nothing, and no list allows everything. Saving must not turn one into the other.
func TestSavedSettingsKeepAnEmptyListOfACLs(t *testing.T) {
	testkit.InFolder(t, "lab.yaml", "preset: sasl-plain\nsecurity: {acls: []}\n")
	settings, _, err := labfile.Load("lab.yaml", labfile.Overrides{})
	testkit.Must(t, err)
	folder := workdir.Dir(t.TempDir())
	testkit.Must(t, folder.Save(stateRecord, state{Format: stateFormat, Spec: settings}))
	saved, err := loadState(folder)
	testkit.Must(t, err)
	testkit.Equal(t, saved.Spec, settings)
	testkit.Equal(t, saved.Spec.Security.ACLs, &[]spec.ACL{})
}

func TestSettingsThatAnEarlierReleaseSavedAreRead(t *testing.T) {
	const earlier = `{"format": 2, "spec": {
		"flink": {"taskmanagers": 2, "containers": {"jobmanager": {"config": {"a": "b"}}}},
		"kafka": {"topics": [{"name": "orders", "partitions": 3}]},
		"security": {"serviceName": "kafka", "acls": [{"transactionalId": "t*", "allow": ["write"]}, {"topic": "a"}]},
		"network": {"outside": true}}}`
	folder := workdir.Dir(t.TempDir())
	testkit.Must(t, folder.Save(stateRecord, json.RawMessage(earlier)))
	saved, err := loadState(folder)
	testkit.Must(t, err)
	containers := map[string]spec.Container{"jobmanager": {Config: map[string]string{"a": "b"}}}
	acls := []spec.ACL{{TransactionalID: "t*", Allow: []string{"write"}}, {Topic: "a"}}
	testkit.Equal(t, saved.Spec, spec.Lab{
		Flink:    spec.Flink{Taskmanagers: 2, Containers: containers},
		Kafka:    spec.Kafka{Topics: []spec.Topic{{Name: "orders", Partitions: 3}}},
		Security: spec.Security{ServiceName: "kafka", ACLs: &acls},
		Network:  spec.Network{Outside: true},
	})
}
