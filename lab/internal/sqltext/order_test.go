package sqltext

import "testing"

func TestFinalOrder(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT a FROM t order by f(a), 2 DESC -- why":                    "order by f(a), 2 DESC",
		"((SELECT a FROM t ORDER BY a))":                                  "ORDER BY a",
		"(SELECT a FROM t LIMIT 1) UNION (SELECT 2) ORDER BY `limit`":     "ORDER BY `limit`",
		"SELECT a FROM t ORDER BY a LIMIT 3":                              "",
		"SELECT 'ORDER BY a', RANK() OVER (ORDER BY a) FROM t":            "",
		"(SELECT a FROM t ORDER BY a) UNION (SELECT a FROM t ORDER BY a)": "",
	} {
		if got := FinalOrder(query); got != want {
			t.Errorf("%s: got %q", query, got)
		}
	}
}
