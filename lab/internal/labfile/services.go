package labfile

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/render"
	"flinklab/lab/internal/services"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/yamldoc"
)

const maxServices = 32

var serviceName = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)

// reservedNames mean something else in a lab's folder, in a step, or to `lab connect`.
var reservedNames = []string{
	"flink", "kafka", "taskmanager", "taskmanagers", "router", "localhost", "data", "launch", "secrets", "set-aside",
	"env", "jaas", "kcat", "krb5", "properties", "sql", "own", "forwarder",
}

// composeKeys says what takes the place of each key that people know from Compose.
var composeKeys = map[string]string{
	"volumes":        "Use files to copy files in, and data for a folder that survives `lab down`.",
	"configs":        "Use files.",
	"env_file":       "Use environment.",
	"depends_on":     "Use after.",
	"healthcheck":    "Use ready.",
	"expose":         "Use ports. Inside the lab every port is open.",
	"hostname":       "Use hosts.",
	"networks":       "Use hosts for further names. Every service is on the lab's network.",
	"restart":        "Remove it. A service that exits is a failure, unless it has once.",
	"container_name": "Remove it. The service's own name is its host name.",
	"working_dir":    "Change the folder in the command: [sh, -c, 'cd /app && exec ./serve'].",
	"build":          "Build the image first and name it in image, or use packages.",
}

// privilegeKeys are the keys of Compose that would lead out of a lab.
var privilegeKeys = []string{
	"privileged", "cap_add", "devices", "device_cgroup_rules", "network_mode", "pid", "ipc", "uts", "userns_mode",
	"cgroup", "cgroup_parent", "security_opt", "sysctls", "volumes_from", "extra_hosts", "use_api_socket", "runtime",
}

// nameServices gives the services their names in lower case.
func (d checker) nameServices(lab *spec.Lab) {
	if len(lab.Services) > maxServices {
		d.Report(&lab.Services, problem.Input("a lab can have at most %d further services", maxServices))
		lab.Services = nil
	}
	for _, given := range slices.Sorted(maps.Keys(lab.Services)) {
		service, name := cmp.Or(lab.Services[given], &spec.Service{}), strings.ToLower(given)
		delete(lab.Services, given)
		err := checkServiceName(name)
		if _, taken := lab.Services[name]; taken {
			err = problem.Input("the service %s is given twice", name)
		}
		d.Report(yamldoc.Entry(lab.Services, given), err)
		if err == nil {
			lab.Services[name] = service
		}
	}
}

func checkServiceName(name string) error {
	const longest = 30
	switch {
	case services.IsBuiltin(name) || slices.Contains(reservedNames, name):
		return problem.Input("lab uses the name %s itself", name).Try("Give the service another name.")
	case !serviceName.MatchString(name) || len(name) > longest:
		return problem.Input("%q cannot name a service", yamldoc.Clip(name)).
			Try("Use up to %d letters, digits and single hyphens, and start with a letter: it is a host name.", longest)
	}
	return nil
}

// resolveServices checks each service by itself, and finds its files. One that is unusable is dropped.
func (d checker) resolveServices(lab *spec.Lab) {
	for _, name := range slices.Sorted(maps.Keys(lab.Services)) {
		service := lab.Services[name]
		if err := findType(name, service); err != nil {
			d.Report(d.FirstGiven(&service.Type, service), err)
			delete(lab.Services, name)
			continue
		}
		definition, err := service.Definition()
		if err != nil {
			d.Report(service, err)
			delete(lab.Services, name)
			continue
		}
		checks := serverChecker{d, name, service}
		checks.options(definition)
		checks.shippedUser()
		checks.container()
		checks.files()
		checks.needs(lab, definition)
	}
}

// findType fills in which shipped server a service is. One with an image or packages, and no type, is the user's own.
func findType(name string, service *spec.Service) (err error) {
	shipped := spec.ShippedServers()
	switch {
	case service.Type != "":
		service.Type, err = yamldoc.Choose("type of service", service.Type, shipped)
	case service.Image != "" || len(service.Packages) > 0:
	case slices.Contains(shipped, name):
		service.Type = name
	default:
		err = problem.Input("lab ships no service named %s, and this one has no image", name).
			Try("%s For a service of your own, give an image or packages.", problem.Suggest(name, shipped))
	}
	return err
}

func (c serverChecker) unknownKey(key string, definition *spec.Definition) error {
	if shipped, err := spec.LoadDefinition(c.name); err == nil && c.service.Type == "" && shipped.Options[key] != nil {
		return problem.Input("%s is a key of the shipped %s, but this service has an image of its own", key, c.name).
			Try("Remove image and packages to use the shipped one.")
	}
	if advice := composeKeys[strings.ToLower(key)]; advice != "" {
		return problem.Input("a service of a lab has no key %s", key).Try("%s", advice)
	}
	if slices.Contains(privilegeKeys, strings.ToLower(key)) {
		return problem.Input("%s is not allowed: a service gets no privileges and no way out of the lab", key).
			Try("Remove it. In a lab of your own, you can edit the compose.yaml that `lab up` writes.")
	}
	known := slices.AppendSeq(yamldoc.Keys(reflect.TypeFor[spec.Service]()), maps.Keys(definition.Options))
	return problem.Unknown("key", yamldoc.Clip(key), known)
}

// checkTogether checks what the services ask of one another, on the lab's model.
func (d checker) checkTogether(lab *spec.Lab) {
	if len(lab.Services) == 0 || d.Err() != nil {
		return
	}
	m := &model.Lab{Spec: *lab}
	if err := services.Declare(m); err != nil {
		d.Report(&lab.Services, err)
		return
	}
	hosts := map[string]bool{}
	for _, service := range m.Services {
		hosts[service.Name] = true
		if service.Kind == model.KindForwarder && len(service.Container.Aliases) > 0 {
			hosts[service.Container.Aliases[0]] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(lab.Services)) {
		checks := serverChecker{d, name, lab.Services[name]}
		checks.after(m.Services)
		checks.hosts(hosts)
		checks.variables(m.Services)
		checks.mounts(m.Services.Find(name))
	}
	if d.Err() != nil {
		return
	}
	m.Spec = *lab
	if err := errors.Join(services.Declare(m), render.Check(*m)); err != nil {
		d.Report(&lab.Services, problem.Input("the services cannot run together: %w", err))
	}
}
