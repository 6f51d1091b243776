package stack

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/workdir"
)

// fingerprintsFile lets a later command, such as export, know a secret in a log. The secret itself is not stored.
const fingerprintsFile = ".lab/hidden.jsonl"

// memory holds the values that have been hidden in one lab.
type memory struct {
	folder  workdir.Dir
	secrets *sqltext.Secrets
	first   sync.Once

	mutex sync.Mutex
	// offset is how much of fingerprintsFile has been read.
	offset int64
	// changed holds when each file that was learnt from had last changed.
	changed map[string]time.Time
}

// memories holds a memory for each lab, however often a command loads that lab.
var memories sync.Map

// memoryOf returns a lab's memory, up to date with the files in its folder.
func memoryOf(l *Lab) *memory {
	key := l.Dir + l.layout.Secrets.Store // a new lab may get the folder of an old one
	stored, found := memories.Load(key)
	if !found {
		empty := &memory{folder: l.folder, secrets: NewSecrets(l.Spec), changed: map[string]time.Time{}}
		stored, _ = memories.LoadOrStore(key, empty)
	}
	m := stored.(*memory)
	m.first.Do(func() {
		m.readFingerprints()
		entries, _ := l.Journal() // an earlier release left more values in it
		for _, entry := range entries {
			m.secrets.Learn(sqltext.ValuesInSQL(entry.Statement)...)
		}
	})
	m.readFingerprints()
	m.secrets.Learn(l.layout.Secrets.Passwords()...)
	// What cannot be stored is still known to this command, and the files are still there for the next.
	_ = m.learn(SecretsOfSettings(l.Spec))
	for _, service := range l.Services() {
		if name := l.ConfigFile(service); name != "" {
			_ = m.learn(sqltext.ValuesInConfig(name, m.readIfChanged(name)))
		}
	}
	_ = m.learn(sqltext.ValuesInSQL(m.readIfChanged(initFile)))
	for _, entry := range ParseHistory(m.readIfChanged(HistoryFile)) {
		_ = m.learn(sqltext.ValuesInSQL(entry.Statement))
	}
	return m
}

// NewSecrets returns secrets for a lab with these settings, whose own names stay readable.
func NewSecrets(settings spec.Lab) *sqltext.Secrets {
	names := slices.Concat(settings.FlinkServices(), settings.Brokers(), []string{settings.Security.User, "lab-admin"})
	for _, topic := range settings.Kafka.Topics {
		names = append(names, topic.Name)
	}
	public := func(text string) bool { return slices.Contains(names, text) || explain.Mentions(text) }
	return &sqltext.Secrets{Public: public}
}

// SecretsOfSettings returns the values of a lab file that are not known to be harmless.
func SecretsOfSettings(settings spec.Lab) []string {
	values := []string{settings.Security.Password}
	configs := []map[string]string{settings.Flink.Config, settings.Kafka.Config}
	for _, container := range settings.Flink.Containers {
		configs = append(configs, container.Config)
	}
	for _, topic := range settings.Kafka.Topics {
		configs = append(configs, topic.Config)
	}
	for _, config := range configs {
		for name, value := range config {
			values = append(values, sqltext.ValuesInOption(name, value)...)
		}
	}
	return values
}

// learn is called before the values go to Flink, so that no log can hold one that is not yet known.
func (m *memory) learn(values []string) error {
	var lines bytes.Buffer
	for _, added := range m.secrets.Learn(values...) {
		line, _ := json.Marshal(added)                // numbers always encode
		lines.WriteString("\n" + string(line) + "\n") // a full disk can leave half a line before it
	}
	if lines.Len() == 0 {
		return nil
	}
	return appendTo(m.folder.Path(fingerprintsFile), lines.Bytes())
}

func appendTo(name string, content []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

func (m *memory) readFingerprints() {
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
func (m *memory) readIfChanged(name string) string {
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
