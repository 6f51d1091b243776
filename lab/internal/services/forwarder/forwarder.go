// Package forwarder declares the containers that only pass connections on:
// into the lab, out of it, and from the names in kafka.hosts to the brokers.
package forwarder

import (
	"embed"
	"fmt"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/services/kafka"
	"flinklab/lab/internal/spec"
)

//go:embed *.sh *.cfg *.html *.tmpl
var files embed.FS

// Declare adds the services. It comes last, because it publishes the ports of all the others.
func Declare(lab *model.Lab) {
	for _, alias := range kafka.Aliases(lab.Spec) {
		lab.Services = append(lab.Services, forAlias(alias))
	}
	// A lab folder of format 1 has no token, and no router either.
	if lab.Spec.Network.Outside && lab.Secrets.Token != "" {
		lab.Services = append(lab.Services, Router())
	}
	lab.Services = append(lab.Services, ports(lab))
}

func forAlias(alias kafka.Alias) *model.Service {
	return &model.Service{
		Name: alias.Service, Kind: model.KindForwarder,
		Comment: fmt.Sprintf("Answers to %s, from kafka.hosts.", alias.Name),
		Container: model.Container{
			Image: model.Image{Builtin: model.ToolsImage}, Aliases: []string{alias.Name},
			Entrypoint: []string{"bash", "/lab/forward.sh"},
			Command:    []string{fmt.Sprintf("%s=%s:%d", alias.Port, alias.Broker, alias.ListenerPort)},
			Mounts:     []model.Mount{model.Launchers},
		},
		Files: func(f *model.Folder) { f.AddLaunchers(files, nil, "forward.sh") },
	}
}

// Router is the way out of a lab with network.outside.
func Router() *model.Service {
	return &model.Service{
		Name: spec.Router, Kind: model.KindForwarder,
		Comment: "Lets connections out of the lab, and none in.",
		Container: model.Container{
			Image: model.Image{Builtin: model.ProxyImage}, Entrypoint: []string{"router"}, Network: model.Router,
		},
	}
}

func ports(lab *model.Lab) *model.Service {
	var routes []string
	for _, port := range lab.Services.Published() {
		routes = append(routes, fmt.Sprintf("%d=%s:%d", port.Forwarded, port.Service, port.Port))
	}
	return &model.Service{
		Name: spec.Ports, Kind: model.KindForwarder,
		Comment: "The only way in. It passes the published ports on, and asks for the lab's token on Flink's.",
		Container: model.Container{
			Image: model.Image{Builtin: model.ProxyImage}, Network: model.Entrance,
			Entrypoint: []string{"bash", "/lab/ports.sh"}, Command: routes,
			Mounts: []model.Mount{model.Launchers},
		},
		Files: func(f *model.Folder) {
			f.AddLaunchers(files, lab, "ports.sh", "forward.sh", "haproxy.cfg", "login.sh", "login.html", "token.tmpl")
		},
	}
}
