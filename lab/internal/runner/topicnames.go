package runner

import (
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/spec"
)

var topicOption = regexp.MustCompile(`(?i)'topic(-pattern)?'\s*=\s*'([^']*)'`)

// namedTopics returns the topics that a scenario may read or write: those in its
// lab, steps and SQL, and any argument of a job that could be one.
func namedTopics(scenario *Scenario, existing []string) []string {
	var names []string
	for _, topic := range scenario.Lab.Kafka.Topics {
		names = append(names, topic.Name)
	}
	for _, step := range scenario.Steps {
		switch {
		case step.Produce != nil:
			names = append(names, step.Produce.Topic)
		case step.Expect != nil:
			names = append(names, step.Expect.Topic)
		}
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
	for _, option := range topicOption.FindAllStringSubmatch(statement, -1) {
		if option[1] == "" {
			for name := range strings.SplitSeq(option[2], ";") {
				names = append(names, strings.TrimSpace(name))
			}
			continue
		}
		// A pattern that only Java understands may match anything.
		pattern, err := regexp.Compile("^(?:" + option[2] + ")$")
		for _, name := range existing {
			if err != nil || pattern.MatchString(name) {
				names = append(names, name)
			}
		}
	}
	return names
}
