package export

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"flinklab/lab/internal/spec"
)

// maxJar keeps an export small enough to attach to a bug report.
const maxJar = 20 << 20

// settings returns the lab file without its secrets and without paths of this machine.
func (e *exporter) settings() spec.Lab {
	lab := e.lab.Spec
	lab.Version, lab.Security.Password = 0, ""
	if lab.Network.Outside {
		lab.Network.Outside = false
		e.leaveOut("network.outside: a replay reaches nothing outside its lab.")
	}
	lab.Flink.Jars, lab.Flink.Config = e.jars(lab.Flink.Jars), e.options(lab.Flink.Config)
	lab.Kafka.Config = e.options(lab.Kafka.Config)
	lab.Flink.Containers = map[string]spec.Container{}
	for service, container := range e.lab.Spec.Flink.Containers {
		jars, config := e.jars(container.Jars), e.options(container.Config)
		lab.Flink.Containers[service] = spec.Container{Jars: jars, Config: config}
	}
	return lab
}

func (e *exporter) options(options map[string]string) map[string]string {
	hidden := map[string]string{}
	for key, value := range options {
		hidden[key] = e.hider.Option(key, value)
	}
	return hidden
}

// jars copies the jars that are files, and returns the list as the scenario names it.
func (e *exporter) jars(jars []string) (named []string) {
	for _, jar := range jars {
		if !filepath.IsAbs(jar) {
			named = append(named, jar)
			continue
		}
		content, err := readJar(jar)
		if err != nil {
			e.leaveOut("The jar %s: %v.", filepath.Base(jar), err)
			continue
		}
		named = append(named, e.addJar(filepath.Base(jar), content))
	}
	return named
}

func readJar(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxJar {
		return nil, fmt.Errorf("it is larger than %d MiB", maxJar>>20)
	}
	return os.ReadFile(path)
}

// addJar stores equal jars once. Different jars with the same name get folders of their own.
func (e *exporter) addJar(base string, content []byte) string {
	name := "jars/" + base
	for n := 2; e.files[name] != nil && !bytes.Equal(e.files[name], content); n++ {
		name = fmt.Sprintf("jars/%d/%s", n, base)
	}
	e.files[name] = content
	return "./" + name
}
