package flink

import (
	"regexp"
	"strings"
)

// Table is the WITH clause of a table. It is empty if that is not known.
type Table map[string]string

// IsKafka reports whether the table is on one of Kafka's two connectors.
func (t Table) IsKafka() bool { return t["connector"] == "kafka" || t["connector"] == "upsert-kafka" }

// Topics returns those of the existing topics that the table names, or that its pattern matches.
// Known is false if the table is not on Kafka, or if only Java understands its pattern.
func (t Table) Topics(existing []string) (topics []string, known bool) {
	if !t.IsKafka() {
		return nil, false
	}
	if t["topic"] != "" {
		for name := range strings.SplitSeq(t["topic"], ";") {
			topics = append(topics, strings.TrimSpace(name))
		}
		return topics, true
	}
	pattern, err := regexp.Compile("^(?:" + t["topic-pattern"] + ")$")
	for _, name := range existing {
		if err == nil && pattern.MatchString(name) {
			topics = append(topics, name)
		}
	}
	return topics, err == nil
}

// Bounded reports whether a scan of the table ends. It counts a connector that it
// does not know as unbounded, so that no statement waits for ever on a guess.
func (t Table) Bounded() bool {
	switch t["connector"] {
	case "kafka", "upsert-kafka":
		mode := t["scan.bounded.mode"]
		return mode != "" && !strings.EqualFold(mode, "unbounded")
	case "filesystem":
		return t["source.monitor-interval"] == ""
	case "jdbc":
		return true
	case "datagen":
		for key, value := range t {
			if key == "number-of-rows" || (strings.HasSuffix(key, ".kind") && value == "sequence") {
				return true
			}
		}
	}
	return false
}
