package render

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/workdir"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func rendered(t *testing.T, settings spec.Lab, mode Mode, dir workdir.Dir) []workdir.File {
	t.Helper()
	settings, err := spec.Resolve(settings, spec.Overrides{})
	must(t, err)
	lab := Lab{
		Name: "golden", Home: "/labs", Dir: dir, Spec: settings, Mode: mode, User: "1000:1000", Ports: map[string]int{},
		Secrets: credentials.Secrets{User: "USER-SECRET", Admin: "ADMIN-SECRET", Broker: "BROKER-SECRET", Store: "STORE-SECRET", Token: "TOKEN-SECRET"},
		Images:  Images{Flink: "flink-image", Kafka: "kafka-image", Services: "services-image", Proxy: "proxy-image"},
	}
	lab.Flink, err = versions.FindFlink(settings.Flink.Version)
	must(t, err)
	lab.Kafka, err = versions.FindKafka(settings.Kafka.Version)
	must(t, err)
	must(t, lab.Secrets.Certify(settings.Security.User, spec.Admin, lab.BrokerNames()))
	for i, published := range lab.Published() {
		lab.Ports[published.Service] = 20000 + i
	}
	home := t.TempDir()
	must(t, os.Mkdir(filepath.Join(home, "conf"), 0o700))
	shipped := "env:\n  java:\n    opts:\n      all: --add-opens=java.base/java.util=ALL-UNNAMED\nrest:\n  address: localhost\n"
	must(t, os.WriteFile(filepath.Join(home, "conf", "config.yaml"), []byte(shipped), 0o600))
	files, err := Files(lab, Sources{FlinkHome: home})
	must(t, err)
	return files
}

func TestGoldenFiles(t *testing.T) {
	for name, c := range map[string]struct {
		settings spec.Lab
		mode     Mode
	}{
		"kerberos":        {spec.Lab{Preset: "kerberos"}, Tuned},
		"plaintext-stock": {spec.Lab{Preset: "plaintext"}, Stock},
		"mtls-acls":       {spec.Lab{Preset: "mtls", Security: spec.Security{ACLs: &[]spec.ACL{}}}, Tuned},
		"plain-password":  {spec.Lab{Preset: "sasl-plain", Security: spec.Security{Password: `p$a"s'w\o;r#d 密`}}, Tuned},
		"zookeeper-hosts": {spec.Lab{
			Preset: "kerberos",
			Flink:  spec.Flink{Version: "1.17.1", Connector: "thin", Config: map[string]string{"parallelism.default": "2"}},
			Kafka:  spec.Kafka{Version: "1.1.1", Brokers: 2, Hosts: []string{"mq1.corp.example:9092"}},
		}, Tuned},
	} {
		t.Run(name, func(t *testing.T) {
			var archive txtar.Archive
			for _, file := range rendered(t, c.settings, c.mode, "/labs/golden") {
				shown := txtar.File{Name: file.Name}
				switch filepath.Base(file.Name) {
				case "compose.yaml", ".env", "server.properties", "principals", "client.properties", "kcat.conf":
					shown.Data = file.Content
				}
				if strings.HasPrefix(file.Name, "sql-client/conf/") || file.Name == "sql-client/secrets/kafka-options.sql" {
					shown.Data = file.Content
				}
				archive.Files = append(archive.Files, shown)
			}
			got, golden := txtar.Format(&archive), filepath.Join("testdata", name+".txtar")
			if *update {
				must(t, os.WriteFile(golden, got, 0o600))
			}
			want, err := os.ReadFile(golden)
			must(t, err)
			if diff := udiff.Unified("golden", "rendered", string(want), string(got)); diff != "" {
				t.Errorf("run with -update if this is intended:\n%s", diff)
			}
		})
	}
}

func TestComposeFilesAreValidAndHoldNoSecret(t *testing.T) {
	for _, preset := range []string{"plaintext", "sasl-plain", "scram", "sasl-ssl", "mtls", "kerberos", "kerberos-ssl"} {
		dir := workdir.Dir(filepath.Join(t.TempDir(), `a $HOME "实验" #1`))
		files := rendered(t, spec.Lab{Preset: preset}, Tuned, dir)
		plan, err := dir.Plan(files)
		must(t, err)
		must(t, plan.Apply(nil))
		must(t, Validate(t.Context(), dir))
		if compose := string(files[0].Content); !strings.Contains(compose, "services:") || strings.Contains(compose, "SECRET") {
			t.Errorf("%s: compose.yaml:\n%s", preset, compose)
		}
		must(t, os.WriteFile(dir.Path("compose.yaml"), []byte("services: {a: {imagee: x}}"), 0o600))
		if Validate(t.Context(), dir) == nil {
			t.Error("a misspelt key passed")
		}
	}
}

func TestSetOptions(t *testing.T) {
	for _, c := range []struct{ file, config, key, value, want string }{
		{"config.yaml", "a: 1\na.b: 2\n", "a", "3", "a: 3\na.b: 2\n"},
		{"config.yaml", "a: 1\r\n", "b", "1.20", "a: 1\nb: \"1.20\"\n"},
		{"config.yaml", "a: 1\n", "a", "x: #y\nz", "a: \"x: #y\\nz\"\n"},
		{"config.yaml", "a: 1\nb: 2\na: 3\n", "a", "", "b: 2\n"},
		{"flink-conf.yaml", "a: 1\n", "a", "10 s", "a: 10 s\n"},
		{"server.properties", "a = 1\n", "a", `c:\x`, "a=c:\\\\x\n"},
	} {
		changes := map[string]*string{c.key: nil}
		if c.value != "" {
			changes[c.key] = &c.value
		}
		if got, err := SetOptions(c.file, []byte(c.config), changes); err != nil || string(got) != c.want {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
	if _, err := SetOptions("flink-conf.yaml", nil, Set(map[string]string{"a": "x#y"})); err == nil {
		t.Error("a value that Flink would cut short was accepted")
	}
}
