package runner

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/sqltext"
)

func TestAStepHidesTheSecretsOfLaterOnes(t *testing.T) {
	results := skipped([]Step{
		{Name: "uses hunter22", Cancel: &Cancel{}},
		{SQL: &SQL{Script: Script{Statements: []Statement{{Text: "SET 'licence' = 'hunter22'"}}}}},
		{Error: &Error{Contains: []string{"hunter33"}, Submit: &Submit{Args: []string{"--pin", "hunter33"}}}},
	})
	const echo = "saw hunter22 and hunter33"
	step := &results[0]
	err := record(t.Context(), step, sqltext.Mask, func(context.Context) error {
		step.Output, step.Notes, step.SQL = echo, []string{echo}, []string{"SELECT -- hunter44\n'" + echo + "'"}
		step.Seen = &SeenError{Message: echo, Log: echo}
		return problem.Failure(echo).Try(echo).WithLog(echo)
	})
	saved, _ := json.Marshal(results)
	text := string(saved) + err.Error()
	if strings.Contains(text, "hunter") || strings.Count(text, "saw ****** and ******") != 9 {
		t.Errorf("got %s", text)
	}
}
