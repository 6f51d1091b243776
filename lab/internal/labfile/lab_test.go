package labfile

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"

	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/yamldoc"
	"flinklab/templates"
)

func loadLab(t *testing.T, text string, overrides Overrides) (spec.Lab, error) {
	t.Helper()
	testkit.InFolder(t, "lab.yaml", text, "udf.jar", "")
	lab, _, err := Load("lab.yaml", overrides)
	return lab, err
}

func TestDefaults(t *testing.T) {
	lab, err := loadLab(t, "version: 1", Overrides{})
	testkit.Must(t, err)
	testkit.Equal(t, lab.Security, spec.Security{
		Protocol: "SASL_PLAINTEXT", Mechanism: "GSSAPI", Realm: "LAB.TEST", ServiceName: "kafka", User: "flink",
	})
	testkit.Equal(t, []int{lab.Flink.Taskmanagers, lab.Flink.Slots, lab.Kafka.Brokers}, []int{1, 32, 1})
	testkit.Equal(t, []string{lab.Preset, lab.Flink.Connector}, []string{"kerberos", "sql"})
}

func TestEveryPresetLoads(t *testing.T) {
	for _, preset := range Presets() {
		lab, name, err := Load(strings.ToUpper(preset.ID), Overrides{})
		testkit.Must(t, err)
		_, file, _ := loadPreset(preset.ID, templates.FS)
		testkit.Equal(t, file.Security.Protocol, lab.Security.Protocol)
		testkit.Equal(t, file.Security.Mechanism, lab.Security.Mechanism)
		testkit.Equal(t, name, preset.ID)
		testkit.Equal(t, preset.Title != "", true)
	}
}

func TestSecurityMode(t *testing.T) {
	for _, c := range []struct{ text, flag, want string }{
		{"{preset: scram, security: {mechanism: scram-sha-256}}", "", "SASL_PLAINTEXT SCRAM-SHA-256"},
		{"{preset: kerberos, security: {protocol: ssl}}", "", "SSL "},
		{"security: {protocol: SASL_SSL}", "", "SASL_SSL GSSAPI"},
		{"security: {mechanism: PLAIN}", "", "SASL_PLAINTEXT PLAIN"},
		{"security: {protocol: SASL_SSL, mechanism: PLAIN}", "mtls", "SSL "},
		{"security: {protocol: PLAINTEXT}", "kerberos", "SASL_PLAINTEXT GSSAPI"},
	} {
		lab, err := loadLab(t, c.text, Overrides{Preset: c.flag})
		testkit.Must(t, err)
		testkit.Equal(t, lab.Security.Protocol+" "+lab.Security.Mechanism, c.want)
	}
}

const fullLab = `
Preset: SASL-Plain
flink:
  version: 1.20
  jars: [udf.jar, org.example:udf:1.0]
  config: &tuned {a.ratio: 1.50, a.octal: 010, a.flag: yes, a.empty: "", a.big: 1e3}
  containers:
    Taskmanager1: {config: {<<: *tuned, a.flag: no}}
kafka:
  hosts: [MQ1.corp.example, mq2.corp.example:09093]
  topics: [2024, {name: wide, partitions: 3}]
security:
  password: ' $ " '' \ ; # '
  acls: []
`

func TestValuesStayAsTyped(t *testing.T) {
	lab, err := loadLab(t, fullLab, Overrides{})
	testkit.Must(t, err)
	jar, _ := filepath.Abs("udf.jar")
	jar, _ = filepath.EvalSymlinks(jar)
	testkit.Equal(t, lab.Flink.Version[:5], "1.20.")
	testkit.Equal(t, lab.Flink.Jars, []string{jar, "org.example:udf:1.0"})
	testkit.Equal(t, lab.Flink.Config, map[string]string{
		"a.ratio": "1.50", "a.octal": "010", "a.flag": "yes", "a.empty": "", "a.big": "1e3",
	})
	own := lab.Flink.Containers["taskmanager1"].Config
	testkit.Equal(t, []string{own["a.flag"], own["a.ratio"]}, []string{"no", "1.50"})
	testkit.Equal(t, lab.Kafka.Hosts, []string{"mq1.corp.example:9092", "mq2.corp.example:9093"})
	testkit.Equal(t, lab.Kafka.Topics, []spec.Topic{{Name: "2024", Partitions: 1}, {Name: "wide", Partitions: 3}})
	testkit.Equal(t, lab.Security.Password, ` $ " ' \ ; # `)
	testkit.Equal(t, lab.Security.ACLs, &[]spec.ACL{})
}

func TestLineEndingsAndByteOrderMarksChangeNothing(t *testing.T) {
	const text = "# 测试\nsecurity:\n  password: 密码\n\nflink:\n  config:\n    a: >-\n      b\n      c\n"
	want, err := loadLab(t, text, Overrides{})
	testkit.Must(t, err)
	windows := "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(windows)
	testkit.Must(t, err)
	for _, saved := range []string{windows, utf16, "---\n" + text + "---\n"} {
		got, err := loadLab(t, saved, Overrides{})
		testkit.Must(t, err)
		testkit.Equal(t, got, want)
	}
}

func TestAResolvedLabSurvivesSavingAndResolvingAgain(t *testing.T) {
	lab, err := loadLab(t, fullLab, Overrides{})
	testkit.Must(t, err)
	again, err := Resolve(lab, Overrides{})
	testkit.Must(t, err)
	testkit.Equal(t, again, lab)

	text, err := json.Marshal(lab)
	testkit.Must(t, err)
	var fromJSON spec.Lab
	testkit.Must(t, json.Unmarshal(text, &fromJSON))
	testkit.Equal(t, fromJSON, lab)

	text, err = yaml.Marshal(lab)
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile("saved.yaml", text, 0o600))
	fromYAML, _, err := Load("saved.yaml", Overrides{})
	testkit.Must(t, err)
	testkit.Equal(t, fromYAML, lab)
}

func TestResolveLeavesItsArgumentAlone(t *testing.T) {
	lab := spec.Lab{Kafka: spec.Kafka{Hosts: []string{"MQ.example"}, Topics: []spec.Topic{{Name: "a"}}}}
	_, err := Resolve(lab, Overrides{})
	testkit.Must(t, err)
	testkit.Equal(t, lab.Kafka, spec.Kafka{Hosts: []string{"MQ.example"}, Topics: []spec.Topic{{Name: "a"}}})
}

func TestLabsThatAreRefused(t *testing.T) {
	for text, wants := range map[string][]string{
		"version: 2":                         {"lab.yaml:1", "version 1, not 2"},
		"version: 1.20":                      {`not "1.20"`},
		"\npreset: kerbros":                  {"lab.yaml:2", `Did you mean "kerberos"?`},
		"flink: {slot: 3}":                   {`Did you mean "slots"?`},
		"flink: {version: 1.2}":              {`unknown Flink version "1.2"`, "1.20.3"},
		"flink: {connector: thinn}":          {`Did you mean "thin"?`},
		"flink: {taskmanagers: 0}":           {"from 1 to 9"},
		"flink: {taskmanagers: 2000000000}":  {"from 1 to 9"},
		"flink: {slots: 1, SLOTS: 2}":        {"already set"},
		"flink: {image: 'a b'}":              {"image's name"},
		"flink: {jars: [gone.jar]}":          {"gone.jar does not exist"},
		"flink: {jars: [lab.yaml]}":          {"not a jar"},
		"flink: {jars: ['a:b']}":             {"group:artifact:version"},
		"flink: {config: {'a b': 1}}":        {"option's key"},
		"flink: {config: {a: \"x\\ny\"}}":    {"line break"},
		"flink: {config: {a: {b: 1}}}":       {"one dotted key"},
		"flink: {config: {a: }}":             {"a has no value"},
		"flink: {containers: {jobmanger: }}": {`Did you mean "jobmanager"?`},
		"kafka: {brokers: 10}":               {"from 1 to 9"},
		"kafka: {brokers: two}":              {"whole number"},
		"kafka: {version: 1.1.1}": {
			"needs Kafka 2.1.0", "Flink 1.20.3 with Kafka 1.1.1", "with Kafka 3.3.1",
		},
		"kafka: {topics: [a, a]}":                                      {"listed twice"},
		"kafka: {topics: [..]}":                                        {"topic's name"},
		"kafka: {topics: [{partitions: 2}]}":                           {`needs "name"`},
		"kafka: {hosts: [10.1.2.3:9092]}":                              {"IP address"},
		"kafka: {hosts: ['[::1]:9092']}":                               {"IP address"},
		"kafka: {hosts: [LocalHost]}":                                  {"that container"},
		"kafka: {hosts: [kafka2:9092]}":                                {"own services"},
		"kafka: {hosts: [mq:70000]}":                                   {"port from 1"},
		"kafka: {hosts: 'a:1,b:1'}":                                    {"more than one host"},
		"kafka: {hosts: [a:1, A:2]}":                                   {"listed twice"},
		"kafka: {hosts: [a..b]}":                                       {"not a host name"},
		"security: {user: Lab-Admin}":                                  {"super users"},
		"security: {user: a@B}":                                        {"realm as realm"},
		"security: {realm: 'A B'}":                                     {"cannot be a realm"},
		"security: {serviceName: a/b}":                                 {"service name"},
		"security: {password: \"a\\tb\"}":                              {"control characters"},
		"security:\n  password: #secret":                               {"lab.yaml:2", "needs quotes"},
		"security:\n  password: !x y":                                  {"in quotes"},
		"security: {user: kafka, acls: []}":                            {"brokers' own name"},
		"security: {acls: [{allow: read}]}":                            {"needs one of"},
		"{preset: scram, kafka: 3.3.1}":                                {"cannot use SCRAM", "Kafka 3.9.1"},
		"a: 1\n---\nb: 2":                                              {"second YAML document"},
		"# only a comment":                                             {"is empty"},
		"flink:\n\tslots: 2":                                           {"lab.yaml:2", "no tabs"},
		"```yaml\nversion: 1\n```":                                     {"which are Markdown"},
		"version:\u00a01\npreset: mtls":                                {"no-break"},
		"# \xb2\xe2\xca\xd4\nversion: 1":                               {"Save it as UTF-8"},
		"[1, 2]":                                                       {"must be a mapping"},
		"flink: &a {config: {<<: *a}}":                                 {"levels deep"},
		"flink: {version: 1.17, config: {a: 'b#c'}}":                   {"cut the value"},
		"security: {protocol: SSL, mechanism: PLAIN}":                  {"no SASL mechanism"},
		"security: {acls: [{group: g, allow: [write]}]}":               {"unknown operation"},
		"{preset: plaintext, security: {acls: []}}":                    {"ACLs need a login"},
		"{flink: 1.17, kafka: 1.1.1, security: {acls: [{topic: a*}]}}": {"no ACLs on a prefix", "Kafka 3.3.1"},
	} {
		t.Run(text, func(t *testing.T) {
			_, err := loadLab(t, text, Overrides{})
			testkit.Refused(t, err, wants...)
			if strings.Contains(err.Error(), "problems:") {
				t.Errorf("one slip gave %v", err)
			}
		})
	}
}

func TestAFlagIsBlamedForItsValue(t *testing.T) {
	_, _, err := Load("kerberos", Overrides{Flink: "9", Brokers: -1})
	testkit.Refused(t, err, "--flink: unknown Flink version", "--brokers: brokers must be")
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := range 9 {
		alias := "*a" + string(rune('0'+i))
		name := "a" + string(rune('1'+i))
		bomb += name + ": &" + name + " [" + strings.Repeat(alias+", ", 8) + "]\n"
	}
	for want, text := range map[string]string{
		"what aliases repeat": bomb,
		"levels deep":         "a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100),
		"limit of 4 MiB":      "a: " + strings.Repeat("x", yamldoc.MaxFileSize),
		"and 10 more":         "kafka:\n  topics:\n" + strings.Repeat("  - [x]\n", 60),
	} {
		_, err := loadLab(t, text, Overrides{})
		testkit.Refused(t, err, want)
	}
}

func TestDefaultNames(t *testing.T) {
	testkit.InFolder(t, "My Site/lab.yaml", "version: 1", "Prod_EU.yml", "version: 1",
		"实验/lab.yaml", "version: 1", "测试/lab.yml", "version: 1")
	names := map[string]string{}
	for _, argument := range []string{"My Site", "Prod_EU.yml", "实验/lab.yaml", "测试"} {
		_, name, err := Load(argument, Overrides{})
		testkit.Must(t, err)
		names[argument] = name
	}
	testkit.Equal(t, []string{names["My Site"], names["Prod_EU.yml"], names["测试"][:4]},
		[]string{"my-site", "prod-eu", "lab-"})
	testkit.Equal(t, names["测试"] != names["实验/lab.yaml"], true)
}
