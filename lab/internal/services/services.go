// Package services has each service of a lab declare itself in the model.
// The folders below hold lab's own services. Package server declares those that are only data.
package services

import (
	"regexp"
	"slices"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/services/flink"
	"flinklab/lab/internal/services/forwarder"
	"flinklab/lab/internal/services/kafka"
	"flinklab/lab/internal/services/kdc"
	"flinklab/lab/internal/services/server"
	"flinklab/lab/internal/services/zookeeper"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
)

// Declare finds the lab's releases of Flink and Kafka, and fills in its services.
func Declare(lab *model.Lab) (err error) {
	if lab.Flink, err = versions.FindFlink(lab.Spec.Flink.Version); err != nil {
		return err
	}
	if lab.Kafka, err = versions.FindKafka(lab.Spec.Kafka.Version); err != nil {
		return err
	}
	// Each sees what those before it offer and need.
	lab.Services = nil
	kafka.Declare(lab)
	zookeeper.Declare(lab)
	err = server.Declare(lab)
	flink.Declare(lab)
	kdc.Declare(lab)
	forwarder.Declare(lab)
	return err
}

// Certify adds the certificates that the services need to the lab's secrets, unless it has them.
func Certify(lab *model.Lab) error {
	if !lab.NeedsCertificates() {
		return nil
	}
	servers := map[string][]string{}
	for _, service := range lab.Services {
		if len(service.Needs.Certificate) > 0 {
			servers[service.Name] = service.Needs.Certificate
		}
	}
	return lab.Secrets.Certify(lab.Spec.Security.User, spec.Admin, kafka.HostNames(lab.Spec), servers)
}

// Of returns the services that a lab with these resolved settings has. Their secrets and ports are not real.
func Of(settings spec.Lab) model.Services {
	lab := &model.Lab{Spec: settings}
	_ = Declare(lab) // resolving the settings has reported the same.
	return lab.Services
}

// Outputs are patterns for what the services write to a lab's folder, under any settings.
func Outputs() []string { return slices.Concat(flink.Outputs, kafka.Outputs, kdc.Outputs) }

var builtinName = regexp.MustCompile(`^((kafka|taskmanager|host)\d+|jobmanager|sql-client|kdc|zookeeper|ports)$`)

// IsBuiltin reports whether one of lab's own services has this host name, in this lab or in a larger one.
func IsBuiltin(name string) bool { return builtinName.MatchString(name) }
