package runner

import (
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
)

// namedTopics returns the topics that a scenario may read or write: those in its
// lab, steps and SQL, and any argument of a job that could be one.
func namedTopics(scenario *Scenario, existing []string) []string {
	var names []string
	for _, topic := range scenario.Lab.Kafka.Topics {
		names = append(names, topic.Name)
	}
	for _, step := range scenario.Steps {
		names = append(names, step.verb().inputs().topics...)
	}
	statements, args := statementsAndArgs(scenario)
	names = append(names, args...)
	for _, statement := range statements {
		names = append(names, TopicsIn(statement, existing)...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return spec.CheckTopic(name) != nil })
}

// TopicsIn returns the topics that a statement names, and those of the existing ones that its patterns match.
func TopicsIn(statement string, existing []string) (names []string) {
	for _, option := range sqltext.AllOptions(statement) {
		if strings.EqualFold(option.Key, "topic") {
			for name := range strings.SplitSeq(option.Value, ";") {
				names = append(names, strings.TrimSpace(name))
			}
		}
		if !strings.EqualFold(option.Key, "topic-pattern") {
			continue
		}
		// A pattern that only Java understands may match anything.
		pattern, err := regexp.Compile("^(?:" + option.Value + ")$")
		for _, name := range existing {
			if err != nil || pattern.MatchString(name) {
				names = append(names, name)
			}
		}
	}
	return names
}
