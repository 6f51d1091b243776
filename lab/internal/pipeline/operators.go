package pipeline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/flink"
)

// The kinds of SQL operator. Any other is a doubt.
var (
	// promptOperators give all their output as records, watermarks and checkpoints reach them.
	// Windows in processing time are the exception, and are waited for.
	promptOperators = strings.Fields(`TableSourceScan Values Calc Correlate Expand Union Limit SortLimit Rank
		GroupAggregate LocalGroupAggregate GlobalGroupAggregate IncrementalGroupAggregate GroupTableAggregate
		Join MultiJoin LookupJoin Deduplicate ChangelogNormalize DropUpdateBefore MiniBatchAssigner WatermarkAssigner
		WindowAggregate LocalWindowAggregate GlobalWindowAggregate GroupWindowAggregate WindowTableFunction
		WindowRank WindowJoin WindowDeduplicate ConstraintEnforcer SinkMaterializer StreamRecordTimestampInserter`)
	// timedOperators are prompt too, unless they work in processing time.
	timedOperators = strings.Fields(`OverAggregate IntervalJoin TemporalJoin TemporalSort Match`)
)

// unhurried matches the descriptions of look-ups that are asynchronous or retried, and of windows that fire early.
var unhurried = regexp.MustCompile(`\b(async|retry|emit)=\[`)

// doubtsAbout returns the reasons why a checkpoint may not bring out all of a job's output.
func doubtsAbout(job *Job) (doubts []string) {
	add := func(what string) { doubts = append(doubts, fmt.Sprintf("job %s %s", job.name, what)) }
	if !job.Plan.SQL {
		add("may have timers that lab cannot see")
		return doubts
	}
	if job.checkpointing.Unaligned {
		add("has unaligned checkpoints, which overtake records")
	}
	inProcessingTime := mayUseProcessingTime(job.Plan)
	for _, operator := range job.Plan.Operators() {
		switch kind := operator.Kind(); {
		case operator.Collects() || operator.Commits():
		case operator.Writes():
			if len(operator.Table) == 0 {
				add("has a sink whose options lab does not know")
			} else if strings.EqualFold(operator.Table["sink.delivery-guarantee"], "none") {
				add("has a sink with no delivery guarantee")
			}
		case slices.Contains(timedOperators, kind):
			if inProcessingTime {
				add("has a " + kind + " that may work in processing time")
			}
		case !slices.Contains(promptOperators, kind) || unhurried.MatchString(operator.Description):
			add("has the operator " + kind + ", whose output may come later")
		}
	}
	return doubts
}

// commits reports whether an operator is known to hold its output until a checkpoint.
func commits(operator flink.Operator) bool {
	guarantee := strings.ReplaceAll(strings.ToLower(operator.Table["sink.delivery-guarantee"]), "_", "-")
	return operator.Writes() && guarantee == "exactly-once" || operator.Kind() == "StreamingFileWriter"
}

// MayWrite reports whether the job has a sink on a topic, or one whose topic is not known.
func (j *Job) MayWrite(topic string) bool {
	return j.Plan == nil || slices.ContainsFunc(j.Plan.Operators(), func(operator *flink.Operator) bool {
		return unknownSink(*operator) || writesTo(*operator, []string{topic})
	})
}

func unknownSink(operator flink.Operator) bool {
	return operator.Writes() && !operator.Collects() && len(operator.Table) == 0
}

func writesTo(operator flink.Operator, topics []string) bool {
	written, _ := operator.Table.Topics(topics)
	return operator.Writes() && slices.ContainsFunc(written, func(topic string) bool { return slices.Contains(topics, topic) })
}
