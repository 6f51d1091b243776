package export

import (
	"slices"
	"strings"
	"testing"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/sqltext"
)

func TestEachHiddenValueHasOneName(t *testing.T) {
	hider := sqltext.Hider{Key: "key"}
	files := map[string][]byte{
		labfile.ScenarioFile: []byte("a: " + hider.Option("pin", "one")),
		// The masks are those of a journal that an earlier release wrote.
		statementsFile: []byte(hider.SQL("('x'='one', 'pin'='two', 'y'='${LAB_SECRET_PIN_2}', " +
			"'z'='******', 'z'='******')")),
		historyFile: []byte(hider.SQL("('x'='two', 'failed'='three')")),
	}
	needed := strings.ReplaceAll(strings.Join(namePlaceholders(files), " "), sqltext.SecretPrefix, "")
	if needed != "PIN PIN_2 PIN_3 Z Z_2" {
		t.Errorf("a replay needs %s", needed)
	}
	for file, want := range map[string]string{
		statementsFile: "('x'='${PIN}', 'pin'='${PIN_3}', 'y'='${PIN_2}', 'z'='${Z}', 'z'='${Z_2}')",
		historyFile:    "('x'='${PIN_3}', 'failed'='${FAILED}')",
	} {
		if got := strings.ReplaceAll(string(files[file]), sqltext.SecretPrefix, ""); got != want {
			t.Errorf("%s is %s", file, got)
		}
	}
	if !slices.Contains(strings.Split(string(files[labfile.ScenarioFile]), "\n"), "#   LAB_SECRET_PIN_3") {
		t.Errorf("the scenario lists no placeholders:\n%s", files[labfile.ScenarioFile])
	}
}
