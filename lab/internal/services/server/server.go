// Package server declares the services that are only data: those in templates/services, and the user's own.
package server

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/spec"
)

// Declare adds each entry of the lab file's services.
func Declare(lab *model.Lab) error {
	var entries []entry
	for _, name := range slices.Sorted(maps.Keys(lab.Spec.Services)) {
		given := lab.Spec.Services[name]
		definition, err := given.Definition()
		if err != nil {
			return err
		}
		e := entry{lab: lab, given: given, Definition: definition}
		e.service = &model.Service{Name: name, Kind: cmp.Or(given.Type, model.KindOwn), Version: definition.Version}
		e.declareValues()
		entries, lab.Services = append(entries, e), append(lab.Services, e.service)
	}
	// One service may use the values of another, so all of those come first.
	for _, e := range entries {
		e.variables = VariablesOf(lab.Services, e.service.Name)
		e.declareContainer()
		e.declareStart()
		e.declareNeeds()
		e.declareOffers()
		e.service.Files = e.addFiles
	}
	return nil
}

// entry is one service on its way from the lab file into the model.
type entry struct {
	*spec.Definition
	lab       *model.Lab
	given     *spec.Service
	service   *model.Service
	variables Variables
}

// declareValues gives each option and each secret its value.
func (e entry) declareValues() {
	offers := &e.service.Offers
	offers.Name, offers.Values = e.service.Name, map[string]string{"name": e.service.Name}
	generate := func(key string) string { return e.lab.Secrets.Derive(e.service.Name + "." + key) }
	for _, key := range e.Secrets {
		offers.Values[key] = generate(key)
		offers.Secrets = append(offers.Secrets, offers.Values[key])
	}
	for key, option := range e.Options {
		if option.Folder != "" {
			continue
		}
		offers.Values[key] = cmp.Or(strings.Join(e.given.Options[key], ""), option.Default)
		if option.Secret {
			offers.Values[key] = cmp.Or(offers.Values[key], generate(key))
			offers.Secrets = append(offers.Secrets, offers.Values[key])
		}
	}
}

func (e entry) declareContainer() {
	e.service.Comment = e.Title
	e.service.Ports = e.Ports
	e.service.Container = model.Container{
		Image:    model.Image{Name: e.Image, Packages: e.Packages},
		Hostname: e.service.Name, Aliases: e.Hosts,
		Entrypoint: e.variables.inCommand(e.Entrypoint), Command: e.variables.inCommand(e.Command),
		Env:    e.variables.inValues(e.Environment),
		Volume: e.Data, ImageUser: true, User: e.User,
	}
	for _, target := range e.mountedPaths() {
		mount := model.Mount{Source: e.fileName(target), Target: target}
		e.service.Container.Mounts = append(e.service.Container.Mounts, mount)
	}
	e.service.Notices = map[string]string{}
	for _, option := range e.Options {
		if option.Notice != "" {
			e.service.Notices[e.fileName(option.Folder)+"/"] = e.variables.inText(option.Notice)
		}
	}
}

func (e entry) declareStart() {
	e.service.After, e.service.Once, e.service.OutageErrors = e.After, e.Once, e.OutageErrors
	switch {
	case e.Once:
	case len(e.Ready) > 0:
		e.service.Ready.Command = e.variables.inCommand(e.Ready)
	case len(e.Ports) > 0:
		e.service.Ready.Port = e.Ports[0]
	}
	if e.Data != "" {
		e.service.Stop = model.StopGently
	}
}

func (e entry) declareNeeds() {
	needs := &e.service.Needs
	needs.FlinkConfig, needs.Checksums = e.variables.inValues(e.FlinkConfig), e.Checksums
	for _, jars := range e.Jars {
		if jars.Fits(e.lab.Flink.Version) {
			needs.FlinkJars = append(needs.FlinkJars, jars.Add...)
		}
	}
	if e.Keytab != nil {
		principal := e.Keytab.Principal
		password := e.lab.Secrets.Derive("principal " + principal)
		needs.Keytabs = []model.Keytab{{Principal: principal, Password: password, File: e.fileName(e.keytabPath())}}
		e.service.Offers.Secrets = append(e.service.Offers.Secrets, password)
	}
	if e.Certificate != "" {
		needs.Certificate = slices.Concat([]string{e.service.Name, "localhost"}, e.Hosts)
	}
}

func (e entry) declareOffers() {
	offers := &e.service.Offers
	offers.Table = sorted(e.variables.inValues(e.Table))
	offers.SQL, offers.Query = e.variables.inCommand(e.SQL), e.variables.inCommand(e.Query)
	offers.Forms = map[string]string{e.service.Name: e.connectFile()}
}

func sorted(values map[string]string) (options []model.Option) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		options = append(options, model.Option{Key: key, Value: values[key]})
	}
	return options
}
