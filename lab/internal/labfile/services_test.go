package labfile

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/services"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/yamldoc"
)

func modelOf(t *testing.T, text string, files ...string) model.Services {
	t.Helper()
	testkit.InFolder(t, append(files, "lab.yaml", text)...)
	lab, _, err := Load("lab.yaml", Overrides{})
	testkit.Must(t, err)
	again, err := Resolve(lab, Overrides{})
	testkit.Must(t, err)
	testkit.Equal(t, again, lab)
	return services.Of(lab)
}

// This is the check that a new folder in templates/services gets.
func TestEveryShippedServerLoadsOnEveryFlink(t *testing.T) {
	for _, name := range spec.ShippedServers() {
		definition, err := spec.LoadDefinition(name)
		testkit.Must(t, err)
		if (definition.Image == "") == (len(definition.Packages) == 0) {
			t.Errorf("%s needs either an image or packages", name)
		}
		for _, reference := range definition.Files {
			_, _, err := spec.ReadFile(reference)
			testkit.Must(t, err)
		}
		for _, jars := range definition.Jars {
			for _, jar := range jars.Add {
				if definition.Checksums[jar] == "" {
					t.Errorf("%s has no checksum for %s", name, jar)
				}
			}
		}
		for _, flink := range versions.AllFlink() {
			// Given as the lab file's own keys too, the definition meets every check that a user's service does.
			service := &spec.Service{Type: name, Server: definition.Server}
			lab := spec.Lab{Services: map[string]*spec.Service{name: service}}
			_, err := Resolve(lab, Overrides{Flink: flink.Version})
			testkit.Must(t, err)
		}
	}
}

func TestAShippedServerTakesItsOptionsAndTheUsualKeys(t *testing.T) {
	all := modelOf(t, `
flink: {version: 1.20, jars: [org.postgresql:postgresql:42.7.4]}
services:
  Postgres:
    Database: shop
    password: "it's $a ${b}"
    init: [z.sql, more]
    hosts: DB.corp.example
    environment: {PGTZ: Europe/Lisbon}
  other: {type: postgres}
`, "z.sql", "", "more/b.sql", "", "more/a.sql", "", "more/README.md", "")
	postgres := all.Find("postgres")
	testkit.Equal(t, all.Placeholders(" ")["postgres"],
		`'password' = 'it''s $a ${b}', 'url' = 'jdbc:postgresql://postgres:5432/shop', 'username' = 'flink'`)
	testkit.Equal(t, strings.Contains(all.Placeholders(" ")["other"], "//other:5432/lab"), true)
	testkit.Equal(t, postgres.Container.Aliases, []string{"db.corp.example"})
	testkit.Equal(t, []string{postgres.Container.Env["PGTZ"], postgres.Container.Env["PGUSER"]},
		[]string{"Europe/Lisbon", "flink"})
	var mounted []string
	for _, mount := range postgres.Container.Mounts[:3] {
		mounted = append(mounted, mount.Target)
	}
	testkit.Equal(t, mounted, []string{"/lab/init/001-z.sql", "/lab/init/002-a.sql", "/lab/init/003-b.sql"})
	// The user's driver replaces the shipped one, and two databases share the connector.
	testkit.Equal(t, all.Find(spec.Jobmanager).Lib[1:],
		[]string{"org.postgresql:postgresql:42.7.4", "org.apache.flink:flink-connector-jdbc:3.3.0-1.20"})
}

func TestVariablesStayText(t *testing.T) {
	all := modelOf(t, `
services:
  postgres: {password: "a b'; rm -r /"}
  task:
    image: task
    command: run --password ${postgres.password} '${HOME}' $${mine}
    ready: check ${postgres.password} ${kafka.bootstrap}
`)
	testkit.Equal(t, all.Find("task").Container.Command,
		[]string{"run", "--password", "a b'; rm -r /", "${HOME}", "${mine}"})
	testkit.Equal(t, all.Find("task").Ready.Command, []string{"sh", "-c", `check 'a b'\''; rm -r /' kafka1:9092`})
}

func TestTheKDCExistsBecauseAServiceAsksForAKeytab(t *testing.T) {
	const lab = "preset: scram\nservices: {web: {image: web%s}}"
	testkit.Equal(t, modelOf(t, fmt.Sprintf(lab, "")).Find(spec.KDC), nil)
	all := modelOf(t, fmt.Sprintf(lab, ", keytab: HTTP/web"))
	testkit.Equal(t, all.Find(spec.KDC) != nil, true)
	testkit.Equal(t, len(all.Find(spec.Jobmanager).Needs.Keytabs), 1)
	testkit.Equal(t, len(all.Find("kafka1").Needs.Keytabs), 0)
}

func TestServicesThatAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"postgress: {}":                                        `Did you mean "postgres"?`,
		"db: {type: oracle}":                                   `unknown type of service "oracle"`,
		"postgres: {databse: x}":                               `Did you mean "database"?`,
		"postgres: {database: 'a?b=c'}":                        "cannot be the database",
		"postgres: {database: [a, b]}":                         "single value",
		"postgres: {init: missing.sql}":                        "missing.sql does not exist",
		"postgres: {}, POSTGRES: {}":                           "given twice",
		"kafka2: {image: a}":                                   "lab uses the name kafka2",
		"data: {image: a}":                                     "lab uses the name data",
		"../a: {image: a}":                                     "cannot name a service",
		"a: {image: '-v /:/x'}":                                "an image's name",
		"a: {image: a, packages: [bash]}":                      "either an image or packages",
		"a: {packages: [-oDebug]}":                             "not the name of a Debian package",
		"a: {image: a, privileged: true}":                      "privileged is not allowed",
		"a: {image: a, network_mode: host}":                    "network_mode is not allowed",
		"a: {image: a, cap_add: [SYS_ADMIN]}":                  "cap_add is not allowed",
		"a: {image: a, volumes: ['/var/run/docker.sock:/s']}":  "Use files",
		"a: {image: a, volumes: [{type: bind, source: /}]}":    "Use files",
		"a: {image: a, depends_on: {b: {condition: x}}}":       "Use after",
		"a: {image: a, data: '/x:/y'}":                         "not a path in the container",
		"a: {image: a, files: {/../../x: udf.jar}}":            "not a path in the container",
		"a: {image: a, files: {/x: udf.jar, /x/y: udf.jar}}":   "/x has two uses",
		"a: {image: a, files: {/x: udf.jar}, data: /x}":        "/x has two uses",
		"a: {image: a, ports: ['80:80']}":                      "lab publishes each",
		"a: {image: a, ports: [80, 80]}":                       "listed once",
		"a: {image: a, command: 'a && b'}":                     "only a shell understands",
		"a: {image: a, hosts: [jobmanager]}":                   "already answers to the name",
		"a: {image: a, hosts: [b]}, b: {image: b}":             "already answers to the name",
		"a: {image: a, hosts: [10.0.0.1]}":                     "cannot be a service's host name",
		"a: {image: a, after: [kafak]}":                        `Did you mean "kafka"?`,
		"a: {image: a, after: [b]}, b: {image: b, after: [a]}": "cycle",
		"a: {image: a, after: a}":                              "cannot wait for itself",
		"a: {image: a, ready: [CMD-SHELL, x]}":                 "no CMD-SHELL",
		"postgres: {user: etl}":                                "who runs the container",
		"postgres: {image: 'postgres:16', database: x}":        "Remove image",
		"postgres: {init: .}":                                  "no *.sql file",
		"a: {image: a, once: true, ready: x}":                  "ready when it exits",
		"a: {image: a, environment: {A: '${pasword}'}}":        "unknown variable ${pasword}",
		"a: {image: a, ports: [1], command: 'x ${port}'}":      "unknown variable ${port}",
		"a: {image: a, keytab: lab-admin}":                     "a principal of lab",
		"a: {image: a, keytab: kafka/kafka1}":                  "a principal of lab",
		"a: {image: a, flinkConfig: {rest.port: 1}}":           "lab sets rest.port",
		"a: {image: a, jars: [{flink: 1.17, add: ['a:b:1']}]}": "no jars for Flink",
		"a: {image: a, connect: {'A;id': x}}":                  "cannot name a shell's variable",
	} {
		t.Run(text, func(t *testing.T) {
			_, err := loadLab(t, "version: 1\nservices: {"+text+"}", Overrides{})
			testkit.Refused(t, err, "lab.yaml:2: ", want)
		})
	}
}

func TestAPresetIsAWholeLabFileBelowTheUsers(t *testing.T) {
	presets := fstest.MapFS{
		"presets/base.yaml": {Data: []byte("security: {protocol: SASL_SSL, mechanism: PLAIN, user: etl}")},
		"presets/site.yaml": {Data: []byte(`
preset: base
flink: {taskmanagers: 2, slots: 4, config: {a: preset, b: preset}}
kafka: {topics: [one, two]}
network: {outside: true}
services: {postgres: {database: shop, username: etl, init: site.sql}}`)},
		"presets/site.sql": {},
		"mine.yaml": {Data: []byte(`
preset: site
flink: {slots: 8, config: {b: mine}}
kafka: {topics: [three]}
network: {outside: false}
services: {postgres: {username: me}}`)},
	}
	var lab spec.Lab
	document, err := yamldoc.DecodeFS(presets, "mine.yaml", &lab)
	testkit.Must(t, err)
	checker{document}.applyPreset(&lab, presets)
	testkit.Must(t, document.Err())
	testkit.Equal(t, lab.Security, spec.Security{Protocol: "SASL_SSL", Mechanism: "PLAIN", User: "etl"})
	testkit.Equal(t, lab.Flink,
		spec.Flink{Taskmanagers: 2, Slots: 8, Config: map[string]string{"a": "preset", "b": "mine"}})
	testkit.Equal(t, lab.Kafka.Topics, []spec.Topic{{Name: "three"}})
	testkit.Equal(t, lab.Network.Outside, false)
	testkit.Equal(t, lab.Services["postgres"].Options, map[string]spec.Values{
		"database": {"shop"}, "username": {"me"}, "init": {spec.ShippedPrefix + "presets/site.sql"},
	})
}
