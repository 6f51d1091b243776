package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"flinklab/lab/internal/flink"
)

func TestRowsHaveTheColumnsOfTheHeader(t *testing.T) {
	for want, p := range map[string]rowPrinter{
		"op\tk\tn\n+I\ta\\tb\\nc\t1\n": {query: true, updating: true},
		"k\tn\na\\tb\\nc\t1\n":         {query: true},
		"k\tn\na\tb\nc\t1\n":           {},
	} {
		var got strings.Builder
		p.stdout, p.stderr, p.mask = &got, &got, strings.Clone
		p.begin([]string{"k", "n"})
		p.print(flink.Row{Kind: "+I", Fields: []json.RawMessage{[]byte(`"a\tb\nc"`), []byte("1")}})
		if got.String() != want {
			t.Errorf("got %q, want %q", got.String(), want)
		}
	}
}
