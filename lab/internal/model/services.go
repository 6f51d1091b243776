package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"flinklab/lab/internal/quote"
)

// Services is a list of services, with the questions that other packages ask of it.
type Services []*Service

// Find returns the service with that name, or nil.
func (s Services) Find(name string) *Service {
	for _, service := range s {
		if service.Name == name {
			return service
		}
	}
	return nil
}

// Where returns the services for which keep is true.
func (s Services) Where(keep func(*Service) bool) (kept Services) {
	for _, service := range s {
		if keep(service) {
			kept = append(kept, service)
		}
	}
	return kept
}

// Names returns the services' names.
func (s Services) Names() (names []string) {
	for _, service := range s {
		names = append(names, service.Name)
	}
	return names
}

// Usable leaves out the forwarders. A scenario may not name them, because some have a route out of the lab.
func (s Services) Usable() Services {
	return s.Where(func(service *Service) bool { return service.Kind != KindForwarder })
}

// Servers returns the services that the lab file lists under services.
func (s Services) Servers() Services {
	return s.Where((*Service).IsServer)
}

// Databases returns the services in which SQL can run.
func (s Services) Databases() Services {
	return s.Where(func(service *Service) bool { return len(service.Offers.SQL)+len(service.Offers.Query) > 0 })
}

// WithVolume returns the services whose data is in a volume.
func (s Services) WithVolume() Services {
	return s.Where(func(service *Service) bool { return service.Container.Volume != "" })
}

// NeedKerberos reports whether any service has asked for a keytab.
func (s Services) NeedKerberos() bool {
	return slices.ContainsFunc(s, func(service *Service) bool { return len(service.Needs.Keytabs) > 0 })
}

// Placeholders returns the SQL that each ${name} stands for, with gap after the comma between two options.
func (s Services) Placeholders(gap string) map[string]string {
	placeholders := map[string]string{}
	for _, service := range s {
		var options []string
		for _, option := range service.Offers.Table {
			options = append(options, quote.SQL(option.Key)+" = "+quote.SQL(option.Value))
		}
		if options != nil {
			placeholders[service.Offers.Name] = strings.Join(options, ","+gap)
		}
	}
	return placeholders
}

// ExpandArgs replaces the placeholders in a program's arguments. They are not SQL, so any other ${name} stays.
func (s Services) ExpandArgs(args []string) (expanded []string) {
	var pairs []string
	for name, options := range s.Placeholders("\n") {
		pairs = append(pairs, "${"+name+"}", options)
	}
	replacer := strings.NewReplacer(pairs...)
	for _, arg := range args {
		expanded = append(expanded, replacer.Replace(arg))
	}
	return expanded
}

// Forms maps each argument of `lab connect` to the file in the lab's folder that it prints.
func (s Services) Forms() map[string]string {
	forms := map[string]string{"env": EnvFile}
	for _, service := range s {
		maps.Copy(forms, service.Offers.Forms)
	}
	return forms
}

// Published is a service's port that the host can reach.
type Published struct {
	Service string
	Port    int
	// Key identifies it in Lab.Ports. For a service's first port it is the service's name.
	Key string
	// Forwarded is the port that stands for it in the service that publishes it.
	Forwarded int
}

// Published lists the ports that the host can reach.
func (s Services) Published() (published []Published) {
	const firstForwarded = 10001
	for _, service := range s {
		for i, port := range service.Ports {
			key := service.Name
			if i > 0 {
				key = fmt.Sprint(service.Name, "--", port)
			}
			published = append(published, Published{service.Name, port, key, firstForwarded + len(published)})
		}
	}
	return published
}
