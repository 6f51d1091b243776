package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runner"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Time  string     `xml:"time,attr"`
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Time  string      `xml:"time,attr"`
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes one test case for each result. A failed check is a failure, bad
// input or a fault of the environment is an error, and impossible versions are skipped.
func JUnit(w io.Writer, results []runner.Result) error {
	suite := junitSuite{Name: "lab"}
	var total time.Duration
	for _, result := range results {
		suite.add(result)
		total += result.Duration
	}
	suite.Time = junitSeconds(total)
	suites := junitSuites{junitCounts: suite.junitCounts, Time: suite.Time, Suite: suite}
	document, err := xml.MarshalIndent(suites, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, document)
	return err
}

func (s *junitSuite) add(result runner.Result) {
	test := junitCase{
		Class:  result.Scenario,
		Name:   fmt.Sprintf("%s (%s)", result.Scenario, variant(result.Lab)),
		File:   result.Path,
		Time:   junitSeconds(result.Duration),
		Output: stepLines(result.Steps),
	}
	switch failure := result.Failure; {
	case failure == nil:
	case result.Status == runner.Impossible:
		test.Skipped = junitDetails(result)
		s.Skipped++
	case failure.Kind == problem.Failed:
		test.Failure = junitDetails(result)
		s.Failures++
	default:
		test.Error = junitDetails(result)
		s.Errors++
	}
	s.Tests++
	s.Cases = append(s.Cases, test)
}

func junitDetails(result runner.Result) *junitMessage {
	var text strings.Builder
	for _, step := range result.Steps {
		if step.Status == runner.Failed {
			fmt.Fprintln(&text, strings.TrimSpace(step.At.String()+" "+step.Title))
		}
	}
	failure := result.Failure
	for _, part := range []string{failure.Message, failure.Diff, failure.Next, failure.Log} {
		if part != "" {
			fmt.Fprintln(&text, part)
		}
	}
	if result.Evidence != "" {
		fmt.Fprintln(&text, "Evidence:", result.Evidence)
	}
	headline, _, _ := strings.Cut(failure.Message, "\n")
	return &junitMessage{Message: headline, Text: text.String()}
}

func stepLines(steps []runner.StepResult) string {
	var lines strings.Builder
	for _, step := range steps {
		fmt.Fprintf(&lines, "%-7s %8s  %s\n", step.Status, shortDuration(step.Duration), step.Title)
		for _, note := range step.Notes {
			fmt.Fprintf(&lines, "%18s%s\n", "", note)
		}
	}
	return lines.String()
}

func junitSeconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
