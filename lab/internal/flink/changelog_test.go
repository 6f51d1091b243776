package flink

import (
	"strconv"
	"testing"
)

func TestOnlyInserts(t *testing.T) {
	planned := func(plan string) string {
		return `{"resultType":"EOS","results":{"data":[{"fields":[` + strconv.Quote(plan) + `]}]}}`
	}
	for page, want := range map[string]bool{
		planned("Calc(select=[k], changelogMode=[I])\n+- Scan(changelogMode=[I])"):  true,
		planned("GroupAggregate(changelogMode=[I,UA])\n+- Scan(changelogMode=[I])"): false,
		planned("HashAggregate(isMerge=[true])\n+- Scan(fields=[k])"):               true,
		`{"errors":["no plan"]}`: false,
	} {
		f := &fake{pages: []string{page}}
		if got := OnlyInserts(t.Context(), f.open(t).Execute, "SELECT"); got != want {
			t.Errorf("got %t for %s", got, page)
		}
	}
}
