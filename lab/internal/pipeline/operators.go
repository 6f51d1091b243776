package pipeline

import (
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/flink"
)

// The kinds of SQL operator that lab understands. Any other kind causes a doubt.
var (
	// immediateOperators give all their output as records, watermarks and checkpoints reach them.
	// Windows in processing time are the exception, and are waited for.
	immediateOperators = strings.Fields(`TableSourceScan Values Calc Correlate Expand Union Limit SortLimit Rank
		GroupAggregate LocalGroupAggregate GlobalGroupAggregate IncrementalGroupAggregate GroupTableAggregate
		Join MultiJoin LookupJoin Deduplicate ChangelogNormalize DropUpdateBefore MiniBatchAssigner WatermarkAssigner
		WindowAggregate LocalWindowAggregate GlobalWindowAggregate GroupWindowAggregate WindowTableFunction
		WindowRank WindowJoin WindowDeduplicate ConstraintEnforcer SinkMaterializer StreamRecordTimestampInserter`)
	// timedOperators are immediate too, unless they work in processing time.
	timedOperators = strings.Fields(`OverAggregate IntervalJoin TemporalJoin TemporalSort Match`)
)

// delayedOutput matches the descriptions of look-ups that are asynchronous or retried, and of windows that fire early.
var delayedOutput = regexp.MustCompile(`\b(async|retry|emit)=\[`)

// doubtAbout returns a reason why a checkpoint may not bring out all of a job's output, or "".
func doubtAbout(job *Job) string {
	if !job.Plan.SQL {
		return "may have timers that lab cannot see"
	}
	if job.checkpointing.Unaligned {
		return "has unaligned checkpoints, which overtake records"
	}
	inProcessingTime := mayUseProcessingTime(job.Plan)
	for _, operator := range operatorsInOrder(job.Plan) {
		switch kind := operator.Kind(); {
		case operator.Collects() || operator.Commits():
		case writesFiles(operator):
			return "writes files, which appear some time after a checkpoint"
		case operator.Writes():
			if len(operator.Table) == 0 {
				return "has a sink whose topic and guarantee its plan does not show"
			}
			if strings.EqualFold(operator.Table["sink.delivery-guarantee"], "none") {
				return "has a sink with no delivery guarantee"
			}
		case slices.Contains(timedOperators, kind):
			if inProcessingTime {
				return "has a " + kind + " that may work in processing time"
			}
		case !slices.Contains(immediateOperators, kind) || delayedOutput.MatchString(operator.Description):
			return "has the operator " + kind + ", whose output may come later"
		}
	}
	return ""
}

// holdsOutputUntilCheckpoint reports whether an operator is known to be an exactly-once sink or a file sink.
func holdsOutputUntilCheckpoint(operator flink.Operator) bool {
	guarantee := strings.ReplaceAll(strings.ToLower(operator.Table["sink.delivery-guarantee"]), "_", "-")
	return (operator.Writes() && guarantee == "exactly-once") || writesFiles(operator)
}

// writesFiles reports whether an operator is SQL's file sink. That has one name with compaction, and one without.
func writesFiles(operator flink.Operator) bool {
	return operator.Kind() == "StreamingFileWriter" || operator.Kind() == "streaming-writer"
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
	isWanted := func(topic string) bool { return slices.Contains(topics, topic) }
	return operator.Writes() && slices.ContainsFunc(written, isWanted)
}

func operatorsInOrder(plan *flink.Plan) (operators []flink.Operator) {
	for _, vertex := range inputsFirst(plan) {
		operators = append(operators, vertex.Operators...)
	}
	return operators
}
