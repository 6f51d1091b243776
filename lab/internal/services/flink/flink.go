// Package flink declares the jobmanager, the taskmanagers and sql-client, which runs the SQL gateway.
// Each has its own copy of /opt/flink, with the jars and options that other services have asked for.
package flink

import (
	"embed"
	"fmt"
	"strings"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/optionfile"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
)

//go:embed *.sh *.sql *.tmpl
var files embed.FS

// Files of a lab's folder.
const (
	// LoginFile leads a browser to Flink's web UI, and CurlFile lets curl in.
	LoginFile = "secrets/flink.html"
	CurlFile  = "secrets/flink.curl"
	// OptionsSuffix ends the name of each file that holds what a placeholder stands for. No JVM reads those.
	OptionsSuffix = "-options.sql"
	// DataDir is /data in every Flink container.
	DataDir = "data/flink"
	// HistoryFile is where the SQL client keeps what was typed.
	HistoryFile = "sql-client/sql-history"
)

// Outputs are patterns for what Flink, and lab on its behalf, write to a lab's folder.
var Outputs = []string{
	DataDir + "/clients", DataDir + "/checkpoints/" + strings.Repeat("[0-9a-f]", 32),
	DataDir + "/savepoints/savepoint-??????-????????????",
	"jobmanager/log", "taskmanager*/log", "sql-client/log", HistoryFile,
}

// Declare puts Flink's services at the front of the list.
func Declare(lab *model.Lab) {
	var cluster model.Services
	for _, name := range lab.Spec.FlinkServices() {
		cluster = append(cluster, newService(lab, name))
	}
	jobmanager := cluster.Find(spec.Jobmanager)
	jobmanager.Ports = []int{8081}
	jobmanager.Stop = model.StopKill // given time, it deletes its jobs' checkpoints
	jobmanager.Offers = offers(lab)

	cluster.Find(lab.Spec.Taskmanagers()[0]).Ready = model.Probe{Protocol: model.Flink}

	client := cluster.Find(spec.SQLClient)
	client.Ports, client.Ready = []int{8083}, model.Probe{Protocol: model.Gateway}
	// Under `docker compose run`, the name must lead to the gateway and not to the client itself.
	client.Container.Hostname = ""
	client.Container.Mounts = append(client.Container.Mounts, model.Mount{Source: model.InitFile, Target: "/init.sql"})
	if lab.Mode != model.Stock {
		client.Container.CPUShares = 3072 // it has the most to do before a first statement can run
	}
	lab.Services = append(cluster, lab.Services...)
}

func newService(lab *model.Lab, name string) *model.Service {
	service := &model.Service{
		Name: name, Kind: model.KindFlink, Version: lab.Flink.Version,
		Container: model.Container{
			Image: model.Image{Builtin: model.FlinkImage}, Hostname: name,
			Entrypoint: []string{"bash", "/lab/flink.sh"}, Command: []string{strings.TrimRight(name, "0123456789")},
			Mounts: []model.Mount{
				model.Launchers,
				{Source: "launch/passwd", Target: "/etc/passwd"},
				{Source: name, Target: "/opt/flink", Writable: true},
			},
			DataDir: DataDir,
		},
		ConfigFile: name + "/conf/" + optionfile.LegacyFlink,
		Lib:        lib(lab, name),
	}
	if versions.AtLeast(lab.Flink.Version, "1.19") {
		service.ConfigFile = name + "/conf/config.yaml"
	}
	// Flink logs in to Kerberos if any service that it may talk to does.
	if lab.Services.NeedKerberos() {
		service.Needs.Keytabs = []model.Keytab{
			{Principal: lab.Spec.Security.User, Password: lab.Password(), File: name + "/secrets/user.keytab"},
		}
	}
	service.Files = func(f *model.Folder) { addFiles(f, lab, service) }
	return service
}

func offers(lab *model.Lab) model.Offers {
	return model.Offers{
		Name:  model.KindFlink,
		Forms: map[string]string{"flink": CurlFile},
		HostEnv: func() []model.Option {
			return []model.Option{
				{Key: "FLINK_URL", Value: fmt.Sprint("http://localhost:", lab.Ports[spec.Jobmanager])},
				{Key: "FLINK_GATEWAY_URL", Value: fmt.Sprint("http://localhost:", lab.Ports[spec.SQLClient])},
				{Key: "FLINK_TOKEN", Value: lab.Secrets.Token},
			}
		},
	}
}
