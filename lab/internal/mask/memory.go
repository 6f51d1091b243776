package mask

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/journal"
	"flinklab/lab/internal/model"
	flinkservice "flinklab/lab/internal/services/flink"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/workdir"
)

// fingerprintsFile lets a later command, such as export, know a secret in a log. The secret itself is not stored.
const fingerprintsFile = ".lab/hidden.jsonl"

// Masker holds the values that have been hidden in one lab.
type Masker struct {
	folder  workdir.Dir
	secrets *sqltext.Secrets
	key     string
	first   sync.Once

	mutex sync.Mutex
	// offset is how much of fingerprintsFile has been read.
	offset int64
	// changed holds when each file that was learnt from had last changed.
	changed map[string]time.Time
}

// maskers holds a Masker for each lab, however often a command loads that lab.
var maskers sync.Map

// For returns a lab's Masker, up to date with the files in its folder.
func For(lab *model.Lab) *Masker {
	key := string(lab.Dir) + lab.Secrets.Store // a new lab may get the folder of an old one
	stored, found := maskers.Load(key)
	if !found {
		empty := &Masker{folder: lab.Dir, secrets: NewSecrets(lab.Spec), key: lab.Secrets.Store}
		empty.changed = map[string]time.Time{}
		stored, _ = maskers.LoadOrStore(key, empty)
	}
	m := stored.(*Masker)
	m.first.Do(func() {
		m.readFingerprints()
		entries, _ := journal.Read(lab.Dir) // an earlier release left more values in it
		for _, entry := range entries {
			m.secrets.Learn(sqltext.ValuesInSQL(entry.Statement)...)
		}
	})
	m.readFingerprints()
	m.secrets.Learn(lab.Secrets.Passwords()...)
	// What cannot be stored is still known to this command, and the files are still there for the next.
	_ = m.Learn(secretsOfSettings(lab.Spec))
	for _, service := range lab.Services {
		m.secrets.Learn(service.Offers.Secrets...)
		if name := service.ConfigFile; name != "" {
			_ = m.Learn(sqltext.ValuesInConfig(name, m.readIfChanged(name)))
		}
	}
	_ = m.Learn(sqltext.ValuesInSQL(m.readIfChanged(model.InitFile)))
	for _, entry := range journal.ParseHistory(m.readIfChanged(flinkservice.HistoryFile)) {
		_ = m.Learn(sqltext.ValuesInSQL(entry.Statement))
	}
	return m
}

// NewSecrets returns secrets for a lab with these settings, whose own names stay readable.
func NewSecrets(settings spec.Lab) *sqltext.Secrets {
	names := slices.Concat(settings.FlinkServices(), settings.Brokers(), []string{settings.Security.User, spec.Admin})
	for name, service := range settings.Services {
		names = append(append(names, name), service.Hosts...)
	}
	for _, topic := range settings.Kafka.Topics {
		names = append(names, topic.Name)
	}
	public := func(text string) bool { return slices.Contains(names, text) || explain.Mentions(text) }
	return &sqltext.Secrets{Public: public}
}

// secretsOfSettings returns the values of a lab file that are not known to be harmless.
func secretsOfSettings(settings spec.Lab) []string {
	values := []string{settings.Security.Password}
	configs := []map[string]string{settings.Flink.Config, settings.Kafka.Config}
	for _, container := range settings.Flink.Containers {
		configs = append(configs, container.Config)
	}
	for _, topic := range settings.Kafka.Topics {
		configs = append(configs, topic.Config)
	}
	for _, service := range settings.Services {
		configs = append(configs, service.Environment, service.Table, service.Connect, service.FlinkConfig)
		commands := [][]string{service.Entrypoint, service.Command, service.Ready, service.SQL, service.Query}
		for _, command := range commands {
			values = append(values, sqltext.ValuesIn(strings.Join(command, " "))...)
		}
	}
	for _, config := range configs {
		for name, value := range config {
			values = append(values, sqltext.ValuesInOption(name, value)...)
		}
	}
	return values
}

// Learn adds values to hide. Call it before the values go to Flink, so that no log can hold one that is not yet known.
func (m *Masker) Learn(values []string) error {
	var lines bytes.Buffer
	for _, added := range m.secrets.Learn(values...) {
		line, _ := json.Marshal(added)                // numbers always encode
		lines.WriteString("\n" + string(line) + "\n") // a full disk can leave half a line before it
	}
	if lines.Len() == 0 {
		return nil
	}
	return m.folder.Append(fingerprintsFile, lines.Bytes())
}

func (m *Masker) readFingerprints() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	name := m.folder.Path(fingerprintsFile)
	info, err := os.Stat(name)
	if err != nil || info.Size() <= m.offset {
		return
	}
	file, err := os.Open(name)
	if err != nil {
		return
	}
	defer file.Close()
	content, _ := io.ReadAll(io.NewSectionReader(file, m.offset, info.Size()-m.offset))
	content = content[:bytes.LastIndexByte(content, '\n')+1]
	m.offset += int64(len(content))
	for line := range bytes.FieldsSeq(content) {
		var stored sqltext.Fingerprint
		if json.Unmarshal(line, &stored) == nil {
			m.secrets.Add(stored)
		}
	}
}

// readIfChanged returns the text of a file of the lab's folder, or "" if it has returned that text before.
func (m *Masker) readIfChanged(name string) string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	info, err := os.Stat(m.folder.Path(name))
	if err != nil || info.ModTime().Equal(m.changed[name]) {
		return ""
	}
	m.changed[name] = info.ModTime()
	content, _ := m.folder.Read(name)
	return string(content)
}
