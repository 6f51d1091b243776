package cli

import (
	"path/filepath"
	"testing"

	"flinklab/lab/internal/report"
)

func TestAReportReplacesOnlyOneOfItsOwnKind(t *testing.T) {
	junit, html := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	for _, err := range []error{
		saveReport(junit, report.JUnit, nil), saveReport(html, report.HTML, nil),
		junitOutput.check(junit), htmlOutput.check(html),
	} {
		if err != nil {
			t.Error(err)
		}
	}
	if junitOutput.check(html) == nil || htmlOutput.check(junit) == nil || handoutOutput.check(html) == nil {
		t.Error("a file of another kind would be replaced")
	}
}
