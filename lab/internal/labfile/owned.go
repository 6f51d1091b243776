package labfile

import (
	"fmt"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/yamldoc"
)

// ownedOption is an option by which a lab's services find each other. With a value that does not fit they
// run but never meet, and a start would wait for minutes.
type ownedOption struct {
	// needs completes "it must ...".
	needs string
	fits  func(value string) bool
	// required options have no default that fits.
	required bool
}

// checkOwned refuses a value that would cut one of the services off. A nil value deletes the option.
func checkOwned(lab spec.Lab, services []string, key string, value *string) error {
	for _, service := range services {
		options, hint := ownedByFlink(service), "lab chooses Flink's addresses and ports, and `lab status` shows them."
		if slices.Contains(lab.Brokers(), service) {
			options, hint = ownedByKafka(lab, service), "To give the brokers other names and ports, use kafka.hosts."
		}
		option, owned := options[key]
		if owned && (value == nil && option.required || value != nil && !option.fits(strings.TrimSpace(*value))) {
			return problem.Input("lab sets %s itself: in %s it must %s", key, service, option.needs).
				Try("Leave the option out. %s", hint)
		}
	}
	return nil
}

func ownedByFlink(service string) map[string]ownedOption {
	listens := equalTo("0.0.0.0", "::", service)
	options := map[string]ownedOption{}
	switch {
	case service == spec.Jobmanager:
		options["jobmanager.bind-host"], options["rest.bind-address"] = listens, listens
		options["rest.bind-port"] = firstPort("8081")
	case service == spec.SQLClient:
		options["rest.address"] = equalTo(spec.Jobmanager)
		options["sql-gateway.endpoint.type"] = listing("rest")
		options["sql-gateway.endpoint.rest.bind-address"] = listens
		options["sql-gateway.endpoint.rest.port"] = equalTo("8083")
		options["sql-gateway.endpoint.rest.bind-port"] = firstPort("8083")
	case strings.HasPrefix(service, "taskmanager"):
		options["taskmanager.bind-host"], options["taskmanager.host"] = listens, equalTo(service)
	default:
		return nil
	}
	if service != spec.SQLClient {
		options["jobmanager.rpc.address"] = required(equalTo(spec.Jobmanager))
	}
	if service == spec.Jobmanager || service == spec.SQLClient {
		options["rest.port"], options["security.ssl.rest.enabled"] = equalTo("8081"), equalTo("false")
		options["web.port"] = options["rest.port"] // its older name
	}
	return options
}

func ownedByKafka(lab spec.Lab, broker string) map[string]ownedOption {
	// The CLIENT listener is Flink's, so a scenario may break it on purpose.
	options := map[string]ownedOption{
		"listeners":                      required(listing("HOST://:9094", "INTERNAL://:9091")),
		"advertised.listeners":           required(listing("HOST://localhost:@HOST_PORT@")),
		"listener.security.protocol.map": required(listing("HOST:" + lab.Security.Protocol)),
	}
	id := strings.TrimPrefix(broker, "kafka")
	switch release, err := versions.FindKafka(lab.Kafka.Version); {
	case err != nil:
	case release.ZooKeeper:
		fits := func(v string) bool { return strings.HasPrefix(v, spec.ZooKeeper) }
		options["zookeeper.connect"] = required(ownedOption{needs: "begin with " + spec.ZooKeeper, fits: fits})
	default:
		options["node.id"], options["broker.id"] = required(equalTo(id)), equalTo(id)
		options["controller.quorum.voters"] = required(listing("1@kafka1:9093"))
		options["controller.listener.names"] = required(listing("CONTROLLER"))
		options["process.roles"] = required(listing("broker"))
		if id == "1" {
			options["process.roles"] = required(listing("broker", "controller"))
		}
	}
	return options
}

func required(option ownedOption) ownedOption {
	option.required = true
	return option
}

// equalTo fits any of the values, of which the first is the usual one.
func equalTo(values ...string) ownedOption {
	return ownedOption{needs: "be " + values[0], fits: func(v string) bool {
		return slices.Contains(values, strings.ToLower(v))
	}}
}

// firstPort fits a port, or a range or list that begins with it: Flink takes the first that is free.
func firstPort(port string) ownedOption {
	return ownedOption{needs: "be " + port, fits: func(v string) bool {
		return v == port || strings.HasPrefix(v, port+"-") || strings.HasPrefix(v, port+",")
	}}
}

// listing fits a list that has all the items. A listener on 0.0.0.0 is the same as one with no host.
func listing(items ...string) ownedOption {
	return ownedOption{needs: fmt.Sprint("list ", strings.Join(items, " and ")), fits: func(v string) bool {
		v = strings.ReplaceAll(strings.ToLower(v), "//0.0.0.0:", "//:")
		listed := strings.FieldsFunc(v, func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
		missing := func(item string) bool { return !slices.Contains(listed, strings.ToLower(item)) }
		return !slices.ContainsFunc(items, missing)
	}}
}

// checkOwnedOptions checks the options that a lab file gives to the services.
func (d checker) checkOwnedOptions(lab spec.Lab, services []string, config map[string]string) {
	for key, value := range config {
		// A container's own value wins over the one for all.
		reached := slices.DeleteFunc(slices.Clone(services), func(service string) bool {
			own, has := lab.Flink.Containers[service].Config[key]
			return has && own != value
		})
		d.Report(yamldoc.Entry(config, key), checkOwned(lab, reached, key, &value))
	}
}
