package runner

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"flinklab/lab/internal/flink"
)

func TestWhichExceptionsAreFatal(t *testing.T) {
	const (
		crash     = "a.JobMasterException: TaskManager with id x is no longer reachable.\n\tat a"
		badRecord = "java.io.IOException: Failed to deserialize ConsumerRecord(leaderEpoch = 0)\n" +
			"\tat org.apache.flink.runtime.taskmanager.TaskManager\n" +
			"Caused by: a.JsonParseException: not\n\tat a.Timeout"
	)
	thrown := func(trace string, count int, at int64) []*flink.Failure {
		return slices.Repeat([]*flink.Failure{{Trace: trace, Time: at}}, count)
	}
	afterKill := allowedErrors{causes: []*regexp.Regexp{flinkCauses}, beforeFault: 1000}
	kdcDown := allowedErrors{causes: []*regexp.Regexp{kerberosCauses}}
	recovered := allowedErrors{beforeRest: 700}
	for name, c := range map[string]struct {
		allowed      allowedErrors
		faultInForce bool
		state        string
		failures     []*flink.Failure
		fatal        bool
	}{
		"none":                              {allowedErrors{}, false, flink.Running, nil, false},
		"one without a fault":               {allowedErrors{}, false, flink.Running, thrown(crash, 1, 1), true},
		"many before the fault was undone":  {afterKill, false, flink.Running, thrown(crash, 9, 500), false},
		"many while another is in force":    {afterKill, true, flink.Restarting, thrown(crash, 9, 2000), false},
		"a few after the fault was undone":  {afterKill, false, flink.Restarting, thrown(crash, 2, 2000), false},
		"many after the fault was undone":   {afterKill, false, flink.Restarting, thrown(crash, 9, 2000), true},
		"one that Flink does not come from": {afterKill, true, flink.Failed, thrown(crash, 1, 500), true},
		"one of another kind":               {afterKill, true, flink.Running, thrown(badRecord, 1, 500), true},
		"a crash while the KDC is down":     {kdcDown, true, flink.Running, thrown(crash, 1, 5), true},
		"one from before the recovery":      {recovered, false, flink.Running, thrown(crash, 1, 500), false},
		"one from after the recovery":       {recovered, false, flink.Running, thrown(crash, 1, 900), true},
	} {
		unexpected := func(*flink.Failure) bool { return false }
		got := c.allowed.fatal(flink.Job{State: c.state}, c.failures, unexpected, c.faultInForce) != nil
		if got != c.fatal {
			t.Errorf("%s: fatal is %t", name, got)
		}
	}
}

func TestWhichStepsRuleOutACheckpoint(t *testing.T) {
	cancel, sql := Step{Cancel: &Cancel{}}, Step{SQL: &SQL{}}
	for name, c := range map[string]struct {
		steps    []Step
		restarts bool
	}{
		"a fault":                 {[]Step{{Fault: &Fault{}}}, true},
		"an error of a job":       {[]Step{{Error: &Error{}}}, true},
		"an error of its own SQL": {[]Step{{Error: &Error{SQL: &SQL{}}}}, false},
		"a last cancel":           {[]Step{cancel}, false},
		"a cancel and a new job":  {[]Step{cancel, sql}, true},
	} {
		if got := mayRestartJobs(c.steps[0], c.steps[1:]); got != c.restarts {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestAnEchoIsNoError(t *testing.T) {
	const statement = "SELECT 1 AS Oops"
	for log, counts := range map[string]bool{
		"2027-01-02 10:00:00,000 INFO  a.B [] - Submitting job 'SELECT 1 AS `Oops`'.\n":       false,
		"2027-01-02 10:00:00,000 INFO  a.B [] - Submitting job 'SELECT 1\nAS `Oops`'.\n":      false,
		"2027-01-02 10:00:00,000 ERROR a.B [] - Cannot run " + statement + "\n":               false,
		"2027-01-02 10:00:00,000 ERROR a.B [] - Failed.\na.BException: Options:\n\nOops\n":    true,
		"2027-01-02 10:00:00,000 INFO  a.B [] - Switched to FAILED.\na.BException: No Oops\n": true,
	} {
		search := excerpt{sought: []string{"Oops"}, echoes: echoes{statement}, after: "mark"}
		for line := range strings.Lines("a.BException: an earlier Oops\nmark\n" + log) {
			_, _ = search.Write([]byte(line))
		}
		if got := search.match != ""; got != counts {
			t.Errorf("counts is %t for\n%s", got, log)
		}
	}
}
