package labfile

import (
	"net"
	"slices"
	"strconv"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/services"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/yamldoc"
)

func (d checker) resolveKafka(lab *spec.Lab) {
	kafka := &lab.Kafka
	d.checkConfig(kafka.Config)
	d.checkOwnedOptions(*lab, lab.Brokers(), kafka.Config)
	d.resolveHosts(kafka)
	if len(kafka.Topics) > maxTopics {
		d.Report(&kafka.Topics, problem.Input("a lab can have at most %d topics", maxTopics))
	}
	seen := map[string]bool{}
	for i := range kafka.Topics {
		topic := &kafka.Topics[i]
		d.Report(&topic.Name, spec.CheckTopic(topic.Name))
		if seen[topic.Name] {
			d.Report(&topic.Name, problem.Input("the topic %s is listed twice", topic.Name))
		}
		seen[topic.Name] = true
		d.Count(&topic.Partitions, "partitions", 1, spec.MaxPartitions)
		d.checkConfig(topic.Config)
	}
}

func (d checker) resolveHosts(kafka *spec.Kafka) {
	if len(kafka.Hosts) > maxHosts {
		d.Report(&kafka.Hosts, problem.Input("kafka.hosts can have at most %d names", maxHosts))
		return
	}
	seen := map[string]bool{}
	for i, given := range kafka.Hosts {
		address, err := brokerAddress(given)
		host, _, _ := strings.Cut(address, ":")
		if err == nil && seen[host] {
			err = problem.Input("the host %s is listed twice", host).
				Try("List it with one port. A client needs only one of its bootstrap servers to answer.")
		}
		seen[host] = true
		d.Report(&kafka.Hosts[i], err)
		kafka.Hosts[i] = address
	}
}

// brokerAddress returns an entry of kafka.hosts as a lower-case host:port.
func brokerAddress(given string) (string, error) {
	address := strings.ToLower(strings.TrimSpace(given))
	if strings.ContainsAny(address, ", ") {
		return "", problem.Input("%q is more than one host", yamldoc.Clip(given)).
			Try("Make each an item of the list: [a:9092, b:9092].")
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = address, "9092"
	}
	number, err := strconv.Atoi(port)
	if err != nil || number < 1 || number > 65535 {
		return "", problem.Input("%q does not end in a port from 1 to 65535", yamldoc.Clip(given)).
			Try("Write it as host:port.")
	}
	return net.JoinHostPort(host, strconv.Itoa(number)), checkHost(host)
}

func checkHost(host string) error {
	labels := strings.Split(host, ".")
	last := labels[len(labels)-1]
	badLabel := func(label string) bool { return spec.NameRule{Marks: "-", Most: 63}.Check(label) != nil }
	switch {
	case net.ParseIP(strings.Trim(host, "[]")) != nil || last != "" && strings.Trim(last, "0123456789") == "":
		return problem.Input("%s is an IP address, and kafka.hosts can only redirect names", host).
			Try("Put a host name in the table's bootstrap servers and list that, or use ${kafka}.")
	case last == "localhost":
		return problem.Input("%s cannot be a broker's name: in a container it is that container", host).
			Try("Use kafka1:9092 in the table's bootstrap servers, or ${kafka}.")
	case services.IsBuiltin(host):
		return problem.Input("%s is the name of one of the lab's own services", host).
			Try("Remove it. The brokers already answer as kafka1:9092, kafka2:9092 and so on.")
	case len(host) > 253 || slices.ContainsFunc(labels, badLabel):
		return problem.Input("%q is not a host name", yamldoc.Clip(host)).
			Try("Write it as host:port, with ASCII letters, digits, dots and hyphens in the host.")
	}
	return nil
}
