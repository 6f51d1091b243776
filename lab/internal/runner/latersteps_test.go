package runner

import "testing"

func TestWhatLaterStepsMean(t *testing.T) {
	var (
		sql           = Step{SQL: &SQL{}}
		sqlInDatabase = Step{SQL: &SQL{Service: "postgres"}}
		restored      = Step{Submit: &Submit{From: "s"}}
		expect        = Step{Expect: &Expect{}}
		cancel        = Step{Cancel: &Cancel{}}
		savepoint     = Step{Savepoint: &Savepoint{}}
		stop          = Step{Savepoint: &Savepoint{Stop: true}}
		fault         = Step{Fault: &Fault{}}
		jobError      = Step{Error: &Error{Contains: []string{"Boom"}}}
		ownError      = Step{Error: &Error{Contains: []string{"Boom"}, SQL: &SQL{}}}
	)
	type meaning struct{ expectsBoom, errorAhead, noCheckpoint, restartAhead bool }
	for name, c := range map[string]struct {
		steps []Step
		want  meaning
	}{
		"no steps":                  {},
		"a new job":                 {steps: []Step{sql, expect}},
		"an error of its own SQL":   {steps: []Step{ownError}},
		"a new job, then a cancel":  {steps: []Step{sql, cancel}},
		"a cancel, then a database": {steps: []Step{cancel, sqlInDatabase}},
		"a savepoint and a new job": {steps: []Step{savepoint, sql}},
		"an error of a job": {
			[]Step{expect, jobError}, meaning{expectsBoom: true, errorAhead: true, noCheckpoint: true},
		},
		"an error after a fault": {[]Step{fault, jobError}, meaning{expectsBoom: true, noCheckpoint: true}},
		"a cancel and a new job": {[]Step{cancel, sql}, meaning{noCheckpoint: true, restartAhead: true}},
		"a fault and a new job":  {[]Step{fault, sql}, meaning{noCheckpoint: true, restartAhead: true}},
		"a cancel and a restore": {[]Step{cancel, restored}, meaning{noCheckpoint: true}},
		"a stop and a new job":   {[]Step{stop, sql}, meaning{restartAhead: true}},
	} {
		later := &laterSteps{c.steps}
		got := meaning{
			expectsBoom: later.expectedError("a Boom") != nil, errorAhead: later.errorAhead(),
			noCheckpoint: later.whyNoCheckpoint() != "", restartAhead: later.restartAhead(),
		}
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
		if later.expectedError("another error") != nil {
			t.Errorf("%s: expects another error", name)
		}
	}
}
