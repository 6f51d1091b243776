package stack

import (
	"errors"
	"io/fs"
	"maps"
	"slices"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/render"
	"flinklab/lab/internal/workdir"
)

// ConnectForms maps each form of `lab connect` to the file in the lab's folder that holds it.
func ConnectForms() map[string]string {
	return map[string]string{
		"sql": "sql-client/secrets/kafka-options.sql", "properties": "secrets/client.properties",
		"jaas": "secrets/jaas.conf", "krb5": "secrets/krb5.conf", "kcat": "secrets/kcat.conf", "env": "secrets/env.sh",
		"flink": render.CurlFile,
	}
}

// Connect returns settings that reach the lab's Kafka as its user, or its Flink. They are not masked.
func (l *Lab) Connect(form string) (string, error) {
	name, known := ConnectForms()[form]
	if !known {
		return "", problem.Unknown("form", form, slices.Sorted(maps.Keys(ConnectForms())))
	}
	if name == render.CurlFile && !HasLogin(l) {
		return "", noLoginYet(l)
	}
	content, err := l.folder.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", problem.Input("the lab %s (%s %s) has no %s settings", l.Name, l.Spec.Security.Protocol, l.Spec.Security.Mechanism, form).
			Try("Use `lab connect properties`, or if the file was deleted, `lab up --name %s`.", l.Name)
	}
	return string(content), err
}

// ConfigFile names a service's configuration, relative to Dir, or is empty if it has none.
func (l *Lab) ConfigFile(service string) string { return l.layout.ConfigFile(service) }

// Configure edits a service's configuration as a user would; nil removes an
// option. It takes effect when the service next starts.
func (l *Lab) Configure(service string, changes map[string]*string) error {
	name := l.ConfigFile(service)
	if name == "" {
		return problem.Input("%s has no configuration of keys and values", service).Try("Name a Flink service or a broker.")
	}
	config, err := l.folder.Read(name)
	if err == nil {
		config, err = render.SetOptions(name, config, changes)
	}
	if err != nil {
		return err
	}
	return l.folder.Put(workdir.File{Name: name, Content: config})
}

// Edits lists how the lab's folder differs from what lab wrote.
func (l *Lab) Edits() ([]workdir.Edit, error) { return l.folder.Edits() }
