package stack

import (
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"
)

var bootstrapOption = regexp.MustCompile(`(?i)'properties\.bootstrap\.servers'\s*=\s*'((?:[^']|'')*)'(?:[\s,)/-]|$)`)

// outsideBrokers returns the brokers in a statement that a closed lab cannot
// reach: those given by name, and those given by IP address.
func (l *Lab) outsideBrokers(statement string) (names, addresses []string) {
	if l.Spec.Network.Outside {
		return nil, nil
	}
	for _, option := range bootstrapOption.FindAllStringSubmatch(statement, -1) {
		// A login is a secret, and may hold any sign, so all before the last @ is left out.
		brokers := option[1][strings.LastIndexByte(option[1], '@')+1:]
		for broker := range strings.SplitSeq(brokers, ",") {
			if _, afterScheme, found := strings.Cut(broker, "://"); found {
				broker = afterScheme
			}
			broker = strings.ToLower(strings.TrimSpace(broker))
			host, port, err := net.SplitHostPort(broker)
			switch ip := net.ParseIP(host); {
			case err != nil || strings.Trim(port, "0123456789") != "" || ip.IsLoopback() || host == "localhost":
			case ip != nil:
				addresses = append(addresses, broker)
			case !slices.Contains(l.Spec.Brokers(), host) && !slices.Contains(l.Spec.Kafka.Hosts, broker):
				names = append(names, broker)
			}
		}
	}
	return names, addresses
}

func outsideAdvice(brokers []string) string {
	return fmt.Sprintf("Flink cannot reach brokers outside the lab. To have the lab's own answer to %s, list that under kafka.hosts in the lab file.",
		strings.Join(brokers, ", "))
}
