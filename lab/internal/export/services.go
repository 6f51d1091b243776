package export

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/spec"
)

// servicesFolder is where an export keeps the files of the lab file's services.
const servicesFolder = "services/"

// services returns the lab file's services without their secrets, and copies their files into the export.
func (e *exporter) services() (map[string]*spec.Service, error) {
	exported := map[string]*spec.Service{}
	for _, declared := range e.lab.Model.Services.Servers() {
		service, err := e.service(declared)
		if err != nil {
			return nil, err
		}
		exported[declared.Name] = service
		if declared.Container.Volume != "" {
			e.leaveOut("The data of %s: a replay starts without it. Put the tables and rows that you made with "+
				"`lab sql --service` or a client in an init file.", declared.Name)
		}
		if declared.Once {
			e.leaveOut("%s runs again in a replay. If it writes to a topic, remove it or that topic's produce step.",
				declared.Name)
		}
	}
	return exported, nil
}

func (e *exporter) service(declared *model.Service) (*spec.Service, error) {
	given := e.lab.Spec.Services[declared.Name]
	definition, err := given.Definition()
	if err != nil {
		return nil, err
	}
	hide := newServiceHider(e.hider, e.lab.Model.Services)
	s := *given
	s.Environment, s.Connect = hide.environment(s.Environment), hide.environment(s.Connect)
	s.Table, s.FlinkConfig = hide.options(s.Table), hide.options(s.FlinkConfig)
	s.Entrypoint, s.Command = hide.command(s.Entrypoint), hide.command(s.Command)
	s.Ready, s.SQL, s.Query = hide.command(s.Ready), hide.command(s.SQL), hide.command(s.Query)

	s.Jars, s.Files, s.Options = nil, map[string]string{}, map[string]spec.Values{}
	for _, jars := range given.Jars {
		if jars.Add = e.jars(jars.Add); len(jars.Add) > 0 {
			s.Jars = append(s.Jars, jars)
		}
	}
	for _, target := range slices.Sorted(maps.Keys(given.Files)) {
		name := servicesFolder + declared.Name + "/files" + target
		s.Files[target] = e.copyServiceFile(mountedFile(declared, target, given.Files[target]), name)
	}
	for _, key := range slices.Sorted(maps.Keys(given.Options)) {
		switch option, values := definition.Options[key], given.Options[key]; {
		case option.Folder != "":
			s.Options[key] = e.copyFileList(declared, key, option.Folder, values)
		case option.Secret:
			s.Options[key] = spec.Values{e.hider.Placeholder(declared.Name+"."+key, values[0])}
		default:
			s.Options[key] = spec.Values{e.hider.Option(key, values[0])}
		}
	}
	return &s, nil
}

// copyFileList copies the files of an option such as init. The container has them in folder, numbered from 001.
func (e *exporter) copyFileList(service *model.Service, key, folder string, references []string) (names []string) {
	for i, reference := range references {
		numbered := path.Join(folder, fmt.Sprintf("%03d-", i+1))
		for _, mount := range service.Container.Mounts {
			base, found := strings.CutPrefix(mount.Target, numbered)
			if !found {
				continue
			}
			name := path.Join(servicesFolder, service.Name, key, base)
			if slices.Contains(names, "./"+name) {
				name = path.Join(servicesFolder, service.Name, key, fmt.Sprint(i+1), base)
			}
			names = append(names, e.copyServiceFile(mountedFile(service, mount.Target, reference), name))
			break
		}
	}
	return names
}

// keepGeneratedSecrets handles statements that spell out a password which lab has generated for a service.
// They work in a replay only if the service has the same password there.
func (e *exporter) keepGeneratedSecrets(exported map[string]*spec.Service) error {
	for _, declared := range e.lab.Model.Services.Servers() {
		definition, err := e.lab.Spec.Services[declared.Name].Definition()
		if err != nil {
			return err
		}
		for _, key := range slices.Sorted(maps.Keys(declared.Offers.Values)) {
			placeholder := e.hider.Placeholder(declared.Name+"."+key, declared.Offers.Values[key])
			switch option := definition.Options[key]; {
			case !e.statementsUse(placeholder):
			case option != nil && option.Secret:
				exported[declared.Name].Options[key] = spec.Values{placeholder}
			case slices.Contains(definition.Secrets, key):
				e.leaveOut("The secret %s of %s, which a replay generates anew. In %s, write ${%[2]s} in its place.",
					key, declared.Name, statementsFile)
			}
		}
	}
	return nil
}

func (e *exporter) statementsUse(placeholder string) bool {
	return bytes.Contains(e.files[statementsFile], []byte(tagOf(placeholder)))
}
