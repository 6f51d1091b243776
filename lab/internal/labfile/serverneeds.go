package labfile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/services"
	"flinklab/lab/internal/services/server"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/yamldoc"
)

// needs checks what the service asks of the rest of the lab.
func (c serverChecker) needs(lab *spec.Lab, definition *spec.Definition) {
	s := c.service
	for i, name := range s.Secrets {
		if !lowerName.MatchString(name) || name == "name" || name == "port" {
			c.Report(&s.Secrets[i], problem.Input("%q cannot name a secret", yamldoc.Clip(name)).
				Try("Use lower-case letters, digits and hyphens, as in admin-password."))
		}
	}
	if s.Keytab != nil {
		c.Report(&s.Keytab.Principal, checkPrincipal(s.Keytab.Principal, lab.Security))
		if s.Keytab.Path != "" {
			c.Report(&s.Keytab.Path, checkContainerPath(s.Keytab.Path))
			s.Keytab.Path = path.Clean(s.Keytab.Path)
		}
	}
	for i, text := range s.OutageErrors {
		if strings.TrimSpace(text) == "" {
			c.Report(&s.OutageErrors[i], problem.Input("an empty text would explain every error"))
		}
	}
	for _, jars := range s.Jars {
		c.resolveJars(jars.Add)
	}
	c.checkFlinkConfig(lab.Flink.Version, s.FlinkConfig)
	c.checkOwnedOptions(*lab, lab.FlinkServices(), s.FlinkConfig)

	byVersion := slices.DeleteFunc(slices.Clone(definition.Jars), func(j spec.Jars) bool { return len(j.Flink) == 0 })
	fits := func(j spec.Jars) bool { return j.Fits(lab.Flink.Version) }
	if len(byVersion) > 0 && lab.Flink.Version != "" && !slices.ContainsFunc(byVersion, fits) {
		c.Report(s, problem.Input("%s has no jars for Flink %s", c.name, lab.Flink.Version).
			Try("List those that fit under the service's jars."))
	}
}

func checkPrincipal(principal string, security spec.Security) error {
	first, _, _ := strings.Cut(principal, "/")
	switch {
	case strings.Contains(principal, "@"):
		return problem.Input("the principal %s has a realm", yamldoc.Clip(principal)).
			Try("Leave it out. The lab's realm is security.realm.")
	case slices.Contains([]string{spec.Admin, security.ServiceName, "krbtgt", "kadmin", "K"}, first):
		return problem.Input("%s is a principal of lab, the brokers or the KDC", principal).Try("Choose another name.")
	}
	return spec.NameRule{What: "a principal", Marks: "._-/", Most: 200}.Check(principal)
}

func (c serverChecker) after(all model.Services) {
	others := all.Usable().Where(func(other *model.Service) bool { return other.Name != c.name })
	known := append([]string{model.KindKafka, model.KindFlink}, others.Names()...)
	for i, name := range c.service.After {
		if strings.EqualFold(name, c.name) {
			c.Report(&c.service.After[i], problem.Input("%s cannot wait for itself", c.name))
			continue
		}
		c.Pick(&c.service.After[i], "service", known)
	}
}

// hosts checks the service's further names, and adds them to those that are taken.
func (c serverChecker) hosts(taken map[string]bool) {
	hosts := c.service.Hosts
	if len(hosts) > maxHosts {
		c.Report(&c.service.Hosts, problem.Input("a service can have at most %d further names", maxHosts))
		return
	}
	for i := range hosts {
		hosts[i] = strings.ToLower(strings.TrimSpace(hosts[i]))
		host := hosts[i]
		switch {
		case taken[host] || services.IsBuiltin(host) || host == spec.Router:
			c.Report(&hosts[i], problem.Input("a service already answers to the name %s", host))
		case checkHost(host) != nil:
			c.Report(&hosts[i], problem.Input("%q cannot be a service's host name", yamldoc.Clip(host)).
				Try("Write a name such as db.corp.example, with no port. It cannot be localhost or an IP address."))
		}
		taken[host] = true
	}
}

// variables checks each ${name}, also those of the shipped server below the lab file's keys.
func (c serverChecker) variables(all model.Services) {
	definition, err := c.service.Definition()
	if err != nil {
		return
	}
	s, variables := c.service, server.VariablesOf(all, c.name)
	check := func(target any, texts ...string) {
		for _, text := range texts {
			c.Report(c.FirstGiven(target, s), variables.Check(text))
		}
	}
	check(&s.Entrypoint, definition.Entrypoint...)
	check(&s.Command, definition.Command...)
	check(&s.Ready, definition.Ready...)
	check(&s.SQL, definition.SQL...)
	check(&s.Query, definition.Query...)
	checkEach := func(given, merged map[string]string) {
		for key, value := range merged {
			check(yamldoc.Entry(given, key), value)
		}
	}
	checkEach(s.Environment, definition.Environment)
	checkEach(s.Table, definition.Table)
	checkEach(s.FlinkConfig, definition.FlinkConfig)
	// The ports on the host are of use only there.
	for _, port := range definition.Ports {
		variables["port"], variables[fmt.Sprint("port.", port)] = "", ""
	}
	checkEach(s.Connect, definition.Connect)
}

// mounts refuses a file that would be in the place of another, or of the data.
func (c serverChecker) mounts(service *model.Service) {
	targets := map[string]int{service.Container.Volume: 1}
	for _, mount := range service.Container.Mounts {
		targets[mount.Target]++
	}
	for _, mount := range service.Container.Mounts {
		holds := func(other model.Mount) bool { return strings.HasPrefix(other.Target, mount.Target+"/") }
		if targets[mount.Target] > 1 || slices.ContainsFunc(service.Container.Mounts, holds) {
			at := c.FirstGiven(&c.service.Files, c.service)
			c.Report(at, problem.Input("%s has two uses in %s", mount.Target, c.name).
				Try("Give each file, and the data, a path of its own."))
		}
	}
}
