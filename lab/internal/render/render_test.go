package render_test

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/render"
	"flinklab/lab/internal/services"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/workdir"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func rendered(t *testing.T, settings spec.Lab, mode model.Mode, dir workdir.Dir) []workdir.File {
	t.Helper()
	settings, err := labfile.Resolve(settings, labfile.Overrides{})
	testkit.Must(t, err)
	lab := &model.Lab{Name: "golden", Home: "/labs", Dir: dir, Spec: settings, Mode: mode, Ports: map[string]int{}}
	lab.Secrets = credentials.Secrets{
		User: "USER-SECRET", Admin: "ADMIN-SECRET", Broker: "BROKER-SECRET", Store: "STORE-SECRET",
		Token: "TOKEN-SECRET",
	}
	testkit.Must(t, services.Declare(lab))
	testkit.Must(t, services.Certify(lab))
	for i, published := range lab.Services.Published() {
		lab.Ports[published.Key] = 20000 + i
	}
	lab.Sources = model.Sources{User: "1000:1000", Images: map[string]string{}}
	for _, service := range lab.Services {
		image := service.Container.Image
		lab.Sources.Images[service.Name] = cmp.Or(image.Name, cmp.Or(string(image.Builtin), "packages")+"-image")
	}
	home := t.TempDir()
	testkit.Must(t, os.Mkdir(filepath.Join(home, "conf"), 0o700))
	shipped := "env:\n  java:\n    opts:\n      all: --add-opens=java.base/java.util=ALL-UNNAMED\n" +
		"rest:\n  address: localhost\n"
	testkit.Must(t, os.WriteFile(filepath.Join(home, "conf", "config.yaml"), []byte(shipped), 0o600))
	lab.Sources.FlinkHome = home
	folder, err := render.Files(lab)
	testkit.Must(t, err)
	return folder.Files
}

func TestGoldenFiles(t *testing.T) {
	for name, c := range map[string]struct {
		settings spec.Lab
		mode     model.Mode
	}{
		"kerberos":        {spec.Lab{Preset: "kerberos"}, model.Tuned},
		"plaintext-stock": {spec.Lab{Preset: "plaintext"}, model.Stock},
		"mtls-acls":       {spec.Lab{Preset: "mtls", Security: spec.Security{ACLs: &[]spec.ACL{}}}, model.Tuned},
		"plain-password": {spec.Lab{
			Preset: "sasl-plain", Security: spec.Security{Password: `p$a"s'w\o;r#d 密`},
		}, model.Tuned},
		"services": {spec.Lab{Preset: "scram", Services: map[string]*spec.Service{
			"postgres": {Options: map[string]spec.Values{"database": {"shop"}}},
			"web": {Server: spec.Server{
				Image: "web:1", Command: spec.Words{"serve", "$HOME: #1", "${postgres.database}"},
				Ports:       []int{80, 443},
				Environment: map[string]string{"on": "no", "TOKEN": "${token}"}, Secrets: []string{"token"},
				Hosts: []string{"web.corp.example"}, After: []string{"postgres", "kafka"},
				Keytab: &spec.Keytab{Principal: "HTTP/web"}, Certificate: "/tls",
			}},
		}}, model.Tuned},
		"zookeeper-hosts": {spec.Lab{
			Preset: "kerberos",
			Flink: spec.Flink{
				Version: "1.17.1", Connector: "thin", Config: map[string]string{"parallelism.default": "2"},
			},
			Kafka: spec.Kafka{Version: "1.1.1", Brokers: 2, Hosts: []string{"mq1.corp.example:9092"}},
		}, model.Tuned},
	} {
		t.Run(name, func(t *testing.T) {
			var archive txtar.Archive
			for _, file := range rendered(t, c.settings, c.mode, "/labs/golden") {
				shown := txtar.File{Name: file.Name}
				switch filepath.Base(file.Name) {
				case "compose.yaml", ".env", "server.properties", "principals", "client.properties", "kcat.conf":
					shown.Data = file.Content
				}
				isOptions := strings.HasPrefix(file.Name, "sql-client/") && strings.HasSuffix(file.Name, "-options.sql")
				if strings.HasPrefix(file.Name, "sql-client/conf/") || isOptions {
					shown.Data = file.Content
				}
				archive.Files = append(archive.Files, shown)
			}
			got, golden := txtar.Format(&archive), filepath.Join("testdata", name+".txtar")
			if *update {
				testkit.Must(t, os.WriteFile(golden, got, 0o600))
			}
			want, err := os.ReadFile(golden)
			testkit.Must(t, err)
			if diff := udiff.Unified("golden", "rendered", string(want), string(got)); diff != "" {
				t.Errorf("run with -update if this is intended:\n%s", diff)
			}
		})
	}
}

func TestComposeFilesAreValidAndHoldNoSecret(t *testing.T) {
	for _, preset := range labfile.PresetNames() {
		dir := workdir.Dir(filepath.Join(t.TempDir(), `a $HOME "实验" #1`))
		files := rendered(t, spec.Lab{Preset: preset}, model.Tuned, dir)
		plan, err := dir.Plan(files)
		testkit.Must(t, err)
		testkit.Must(t, plan.Apply())
		_, err = render.Validate(t.Context(), dir)
		testkit.Must(t, err)
		compose := string(files[0].Content)
		if !strings.Contains(compose, "services:") || strings.Contains(compose, "SECRET") {
			t.Errorf("%s: compose.yaml:\n%s", preset, compose)
		}
		testkit.Must(t, os.WriteFile(dir.Path("compose.yaml"), []byte("services: {a: {imagee: x}}"), 0o600))
		if _, err := render.Validate(t.Context(), dir); err == nil {
			t.Error("a misspelt key passed")
		}
	}
}
