package stack

import (
	"fmt"
	"net"
	"slices"
	"strings"

	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
)

// outsideBrokers returns the brokers in a statement that a closed lab cannot
// reach: those given by name, and those given by IP address.
func outsideBrokers(settings spec.Lab, statement string) (names, addresses []string) {
	if settings.Network.Outside {
		return nil, nil
	}
	for _, option := range sqltext.AllOptions(statement).Values("properties.bootstrap.servers") {
		// A login is a secret, and may hold any sign, so all before the last @ is left out.
		brokers := option[strings.LastIndexByte(option, '@')+1:]
		for broker := range strings.SplitSeq(brokers, ",") {
			if _, afterScheme, found := strings.Cut(broker, "://"); found {
				broker = afterScheme
			}
			broker = strings.ToLower(strings.TrimSpace(broker))
			host, port, err := net.SplitHostPort(broker)
			switch ip := net.ParseIP(host); {
			case err != nil || strings.Trim(port, "0123456789") != "" || ip.IsLoopback() || host == "localhost":
			case isServer(settings, host):
			case ip != nil:
				addresses = append(addresses, broker)
			case !slices.Contains(settings.Brokers(), host) && !slices.Contains(settings.Kafka.Hosts, broker):
				names = append(names, broker)
			}
		}
	}
	return names, addresses
}

func outsideAdvice(brokers []string) string {
	return fmt.Sprintf("Flink cannot reach brokers outside the lab. "+
		"To have the lab's own answer to %s, list that under kafka.hosts in the lab file.", strings.Join(brokers, ", "))
}

// isServer reports whether one of the lab file's further services has this host name. It may be a broker.
func isServer(settings spec.Lab, host string) bool {
	for name, service := range settings.Services {
		if name == host || slices.Contains(service.Hosts, host) {
			return true
		}
	}
	return false
}
