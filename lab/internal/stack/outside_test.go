package stack

import (
	"strings"
	"testing"

	"flinklab/lab/internal/spec"
)

func TestAdviceNamesNoPartOfALogin(t *testing.T) {
	for servers, want := range map[string]string{
		"a:9092, b:9092":     "a:9092 b:9092",
		"dummy:va''lue@host": "",
		"dummy:12'34@host":   "",
		"u:1,2''3@host:9092": "host:9092",
	} {
		names, _ := outsideBrokers(spec.Lab{}, "WITH ('properties.bootstrap.servers' = '"+servers+"')")
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %q, want %q", servers, got, want)
		}
	}
}
