package pipeline

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/flink"
)

// longestMiniBatch limits the wait for a mini-batch. That is safe: without a checkpoint, the outcome has a doubt.
const longestMiniBatch = 10 * time.Second

var (
	miniBatch = regexp.MustCompile(`^MiniBatchAssigner\(interval=\[(\d+)ms\]`)
	// Each of these two matches a window of SQL, with its time column and its length.
	tableWindow = regexp.MustCompile(`window=\[\w+\(time_col=\[([^\]]+)\].*?(?:size|gap)=\[([^\]]+)\]`)
	groupWindow = regexp.MustCompile(`window=\[\w+GroupWindow\('w\$, ([^,]+), (\d+)`)
	javaWindow  = regexp.MustCompile(`(?:ProcessingTimeWindows|ProcessingTimeSessionWindows)\((\d+)`)
	alias       = regexp.MustCompile(`(PROCTIME\(\)|proctime\('w\$\)|[\w$]+) AS ([^,\]]+)`)
)

// vertexDelays returns, for each vertex, the longest that a record can be held on its way through it.
func vertexDelays(plan *flink.Plan, miniBatches bool) map[string]time.Duration {
	delays := map[string]time.Duration{}
	// before holds the operators that a record has passed when it leaves a vertex.
	before := map[string][]flink.Operator{}
	for _, vertex := range inputsFirst(plan) {
		var delay time.Duration
		var passed []flink.Operator
		for _, input := range vertex.Inputs {
			delay = max(delay, delays[input])
			for _, operator := range before[input] {
				same := func(o flink.Operator) bool { return o.Description == operator.Description }
				if !slices.ContainsFunc(passed, same) {
					passed = append(passed, operator)
				}
			}
		}
		for _, operator := range vertex.Operators {
			delay += holdTime(plan, operator, passed)
			if m := miniBatch.FindStringSubmatch(operator.Description); m != nil && miniBatches {
				delay += min(parseDuration(m[1]), longestMiniBatch)
			}
			passed = append(passed, operator)
		}
		delays[vertex.ID], before[vertex.ID] = delay, passed
	}
	return delays
}

// inputsFirst returns the vertices, each after its inputs.
func inputsFirst(plan *flink.Plan) (sorted []flink.Vertex) {
	placed := map[string]bool{}
	unplaced := func(id string) bool { return !placed[id] }
	for range plan.Vertices {
		for _, vertex := range plan.Vertices {
			if !placed[vertex.ID] && !slices.ContainsFunc(vertex.Inputs, unplaced) {
				placed[vertex.ID] = true
				sorted = append(sorted, vertex)
			}
		}
	}
	return sorted
}

// holdTime returns the length of an operator's processing-time window, or 0 if it has none.
func holdTime(plan *flink.Plan, operator flink.Operator, before []flink.Operator) time.Duration {
	if m := javaWindow.FindStringSubmatch(operator.Description); m != nil {
		return parseDuration(m[1])
	}
	// A WindowTableFunction only gives each record its window, unless that is a session. A later operator may wait
	// for that window, but its description has no time column, so the delay is counted here.
	onlyAssigns := operator.Kind() == "WindowTableFunction" &&
		!strings.Contains(operator.Description, "window=[SESSION")
	waitsForWindow := func(o *flink.Operator) bool { return strings.Contains(o.Description, "win_start=[") }
	if onlyAssigns && !slices.ContainsFunc(plan.Operators(), waitsForWindow) {
		return 0
	}
	for _, window := range []*regexp.Regexp{tableWindow, groupWindow} {
		m := window.FindStringSubmatch(operator.Description)
		if m == nil {
			continue
		}
		timeColumn, length := m[1], m[2]
		if strings.Contains(operator.Description, "w$proctime") || !isEventTime(timeColumn, before) {
			return parseDuration(length)
		}
	}
	return 0
}

// isEventTime reports whether a window's time column comes from the data. A plan does not say so.
func isEventTime(column string, before []flink.Operator) bool {
	// The planner often drops a column of processing time, and then makes up a name such as $f2 for it.
	named := regexp.MustCompile(`[\[ ]` + regexp.QuoteMeta(column) + `[,\]]`)
	dropped := strings.HasPrefix(column, "$f") &&
		!slices.ContainsFunc(before, func(o flink.Operator) bool { return named.MatchString(o.Description) })
	return !dropped && slices.ContainsFunc(before, flink.Operator.MakesWatermarks) &&
		!slices.Contains(processingTimeColumns(before), column)
}

// processingTimeColumns returns the columns that hold processing time. The operators must be sorted inputs first.
func processingTimeColumns(operators []flink.Operator) (columns []string) {
	for _, operator := range operators {
		for _, m := range alias.FindAllStringSubmatch(operator.Description, -1) {
			if strings.HasPrefix(strings.ToUpper(m[1]), "PROCTIME(") || slices.Contains(columns, m[1]) {
				columns = append(columns, m[2])
			}
		}
	}
	return columns
}

// mayUseProcessingTime reports whether some operator of a plan of SQL may have timers on the wall clock.
func mayUseProcessingTime(plan *flink.Plan) bool {
	return !plan.HasWatermarks() || slices.ContainsFunc(plan.Operators(), func(o *flink.Operator) bool {
		return strings.Contains(o.Description, "PROCTIME()") || strings.Contains(o.Description, "isRowTime=false")
	})
}
