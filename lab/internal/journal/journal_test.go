package journal

import "testing"

func TestPastedOptionsBecomeThePlaceholder(t *testing.T) {
	const options = "'servers' = 'kafka1',\n'login' = 'M password=\"a\\\"b\";'\n"
	for statement, want := range map[string]string{
		"WITH ('login'='M password=\"a\\\"b\";',\n  'topic' = 't', 'servers'  = 'kafka1')": "" +
			"WITH ('topic' = 't', ${kafka})",
		// This is how the journal of an earlier release has them.
		"WITH ('servers' = 'kafka1',\n    'login' = 'M password=\"******\";')": "WITH (${kafka})",
		// A table that lacks an option, or has another password, may be the very bug to replay.
		"WITH ('servers' = 'kafka1')": "WITH ('servers' = 'kafka1')",
		`WITH ('servers' = 'kafka1', 'login' = 'M password="x";')`: "" +
			`WITH ('servers' = 'kafka1', 'login' = 'M password="x";')`,
	} {
		if got := withPlaceholder(statement, "kafka", options); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
