// Package model describes a lab as a list of services. Each service declares itself here,
// and all other packages only read the result.
package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/workdir"
)

// Mode is how a lab's JVMs are started.
type Mode string

// The modes. Training is Tuned without archives; its JVMs note which classes to put in them.
const (
	Tuned    Mode = "tuned"
	Stock    Mode = "stock"
	Training Mode = "training"
)

// Lab is a lab's settings, and the services that follow from them.
type Lab struct {
	Name string
	// Home is the LAB_HOME that manages the lab. It is empty for a lab that `lab render` wrote.
	Home    string
	Dir     workdir.Dir
	Spec    spec.Lab
	Flink   versions.Flink
	Kafka   versions.Kafka
	Mode    Mode
	Secrets credentials.Secrets
	// Ports holds the host's port for each published one, by its Key.
	Ports map[string]int
	// Sources are known only while a lab is being brought up.
	Sources Sources

	Services Services
}

// Sources is what has been fetched or built for a lab.
type Sources struct {
	// User is the uid:gid under which containers write files that belong to the host's user.
	User string
	// Images holds the name of each service's image.
	Images map[string]string
	// FlinkHome is a copy of the Flink image's /opt/flink.
	FlinkHome string
	// Jars holds the paths of the jars in each service's Lib.
	Jars map[string][]string
	// Archives are the files that let the JVMs start quickly.
	Archives []string
}

// Password is the password of the lab's user.
func (l *Lab) Password() string { return cmp.Or(l.Spec.Security.Password, l.Secrets.User) }

// URL is where the host reaches a service that speaks HTTP.
func (l *Lab) URL(service string) string { return fmt.Sprint("http://127.0.0.1:", l.Ports[service]) }

// LoginURL opens Flink's web UI logged in. It holds the lab's token.
func (l *Lab) LoginURL() string {
	if l.Secrets.Token == "" {
		return l.URL(spec.Jobmanager)
	}
	return l.URL(spec.Jobmanager) + "/?token=" + l.Secrets.Token
}

// HostBootstrap is bootstrap.servers for clients on the host. They must dial
// localhost by name, because that name is in the brokers' principal and certificate.
func (l *Lab) HostBootstrap() string {
	var addresses []string
	for _, broker := range l.Spec.Brokers() {
		addresses = append(addresses, fmt.Sprint("localhost:", l.Ports[broker]))
	}
	return strings.Join(addresses, ",")
}

// NeedsCertificates reports whether the lab has a certificate authority.
func (l *Lab) NeedsCertificates() bool {
	asks := func(service *Service) bool { return len(service.Needs.Certificate) > 0 }
	return l.Spec.Security.TLS() || slices.ContainsFunc(l.Services, asks)
}

// Principal is an account at the KDC.
type Principal struct {
	Name, Password string
	// Keytabs are the files in the lab's folder that hold its key.
	Keytabs []string
}

// Principals lists the user, lab's own account, and every principal that a service has asked for.
func (l *Lab) Principals() []Principal {
	principals := []Principal{
		{l.Spec.Security.User, l.Password(), []string{"secrets/user.keytab"}},
		{Name: spec.Admin, Password: l.Secrets.Admin},
	}
	for _, service := range l.Services {
		for _, keytab := range service.Needs.Keytabs {
			i := slices.IndexFunc(principals, func(p Principal) bool { return p.Name == keytab.Principal })
			if i < 0 {
				i = len(principals)
				principals = append(principals, Principal{Name: keytab.Principal, Password: keytab.Password})
			}
			principals[i].Keytabs = append(principals[i].Keytabs, keytab.File)
		}
	}
	return principals
}

// Volume names the volume that holds a service's data. The lab's secrets are part of the name,
// so that a new lab in the folder of a deleted one does not find the old data.
func (l *Lab) Volume(service string) string {
	return l.Dir.Project() + "_" + service + "-" + strings.ToLower(l.Secrets.Derive("volume")[:8])
}
