package flink

import "testing"

func TestRootCause(t *testing.T) {
	for name, c := range map[string]struct{ trace, want string }{
		"a bare message": {"Job could not be found.", "Job could not be found."},
		"the innermost cause": {
			"a.b.Outer: wrapped\n\tat a.B.c(B.java:1)\nCaused by: a.b.Middle: m\n\tat x\n" +
				"Caused by: a.b.Inner$Most: the cause\n\t... 3 more\n",
			"Inner$Most: the cause",
		},
		"not the cause of a suppressed exception": {
			"a.Outer: real\n\tat x\n\tSuppressed: a.Other: no\n\tCaused by: a.Deeper: no\n", "Outer: real",
		},
		"no message": {"a.Outer: x\nCaused by: java.lang.NullPointerException\n\tat x", "NullPointerException"},
		"several lines without the alternatives": {
			"a.ValidationException: Unsupported options found.\n\nUnsupported options:\n\ntopik\n\n" +
				"Supported options:\n\ntopic\n\tat x",
			"ValidationException: Unsupported options found. Unsupported options: topik",
		},
		"a parse error": {
			"a.ParseException: Encountered \"FORM\" at line 1, column 10.\nWas expecting one of:\n    <EOF>\n",
			"ParseException: Encountered \"FORM\" at line 1, column 10.",
		},
		"a validation error": {
			"a.CalciteContextException: From line 2, column 3 to line 2, column 6: No 'x'\n\tat x\n" +
				"Caused by: a.SqlValidatorException: No 'x'\n\tat x",
			"SqlValidatorException: At line 2, column 3: No 'x'",
		},
		"a position only once": {
			"a.CalciteContextException: At line 1, column 8: No 'x'\n\tat x",
			"CalciteContextException: At line 1, column 8: No 'x'",
		},
		"an exception from another JVM": {
			"a.X: y\nCaused by: org.apache.flink.util.SerializedThrowable: java.io.IOException: gone\n\tat x",
			"IOException: gone",
		},
	} {
		if got := RootCause(c.trace); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
