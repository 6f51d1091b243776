package report

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/yamldoc"
)

// markup is user text that would change the page, or break the XML, if it were not kept as text.
const markup = `</pre><script>alert("订单")</script>]]>&amp;`

// results has one result of each kind, with text in every field that a user can fill.
func results(text string) []runner.Result {
	start := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	lab := runner.Lab{
		Preset: "kerberos", Flink: "2.2.1", Kafka: "4.4.0", Protocol: "SASL_PLAINTEXT", Mechanism: "GSSAPI",
		Services: []runner.Service{
			{Name: "jobmanager", Kind: "flink"}, {Name: "kafka1", Kind: "kafka"}, {Name: "kdc", Kind: "kdc"},
		},
		Topics: []string{text},
	}
	mismatch := &runner.Failure{
		Kind: problem.Failed, Message: "alerts differs\n" + text, Diff: "- " + text + "\n+ 7", Log: text, Next: text,
	}
	up := runner.StepResult{
		Verb: "up", Title: "start the lab", Status: runner.Passed, Start: start, Duration: 4 * time.Second,
	}
	sql := runner.StepResult{
		Verb: "sql", Title: text, Note: text, Status: runner.Passed,
		Start: start.Add(4 * time.Second), Duration: time.Second,
		SQL: []string{"SELECT '" + text + "'"}, Output: text,
		Seen: &runner.SeenError{Service: "kafka1", Message: text, Log: text},
	}
	expect := runner.StepResult{
		Verb: "expect", Title: "expect alerts", At: yamldoc.Position{File: "scenario.yaml", Line: 9},
		Status: runner.Failed, Start: start.Add(5 * time.Second), Duration: 3 * time.Second, Failure: mismatch,
	}
	end := runner.StepResult{Verb: "end", Title: "final check", Status: runner.Skipped}
	tooOld := &runner.Failure{Kind: problem.BadInput, Message: "too old"}
	noEngine := &runner.Failure{Kind: problem.Environment, Message: "no engine"}
	return []runner.Result{
		{
			Scenario: "good", Title: text, Lab: lab, Status: runner.Passed,
			Start: start, Duration: 5 * time.Second, Steps: []runner.StepResult{up, sql},
		},
		{
			Scenario: "bad", Path: text, Reads: []string{text}, Lab: lab, Status: runner.Failed,
			Start: start, Duration: 8 * time.Second,
			Steps: []runner.StepResult{up, sql, expect, end}, Failure: mismatch, Evidence: text,
		},
		{Scenario: "old", Lab: lab, Status: runner.Impossible, Failure: tooOld},
		{Scenario: "broken", Lab: lab, Status: runner.Failed, Failure: noEngine},
	}
}

func written(t *testing.T, write func(io.Writer, []runner.Result) error, results []runner.Result) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, results); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func mustHold(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestJSONReadsBackUnchanged(t *testing.T) {
	var got []runner.Result
	if err := json.Unmarshal([]byte(written(t, JSON, results(markup))), &got); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, results(markup)) {
		t.Errorf("got %+v", got)
	}
	if got := written(t, JSON, nil); got != "[]\n" {
		t.Errorf("no results gave %q", got)
	}
}

func TestJUnitTellsFailuresFromErrorsAndSkips(t *testing.T) {
	document := written(t, JUnit, results(markup+"\x00\x1b\xff"))
	mustHold(t, document,
		`<testsuite name="lab" tests="4" failures="1" errors="1" skipped="1" time="13.000">`,
		`<testcase classname="good" name="good (kerberos, Flink 2.2.1, Kafka 4.4.0)" time="5.000">`,
		`<failure message="alerts differs">scenario.yaml:9 expect alerts`,
		`<skipped message="too old">`,
		`<error message="no engine">`)
	var parsed struct {
		Failure string `xml:"testsuite>testcase>failure"`
	}
	if err := xml.Unmarshal([]byte(document), &parsed); err != nil {
		t.Fatal(err)
	}
	mustHold(t, parsed.Failure, "- "+markup)
}

func TestHTMLShowsTimelineSQLAndDiff(t *testing.T) {
	mustHold(t, written(t, HTML, results("x")),
		"<title>lab run: 2 failed, 1 passed, 1 impossible</title>",
		"left: min(62.5%, 100% - 3px); width: 37.5%",
		`<pre class="sql">SELECT &#39;x&#39;;</pre>`,
		`<span class="missing">- x</span><span class="extra">&#43; 7</span>`,
		"scenario.yaml:9", "too old", "no engine", "<svg")
}

func TestHTMLKeepsUsersTextAsText(t *testing.T) {
	tags := func(text string) []string {
		return regexp.MustCompile(`<[^>]*>`).FindAllString(written(t, HTML, results(text)), -1)
	}
	if got, want := tags(markup), tags("x"); !reflect.DeepEqual(got, want) {
		t.Errorf("users' text changed the page's tags:\n%q\nwant:\n%q", got, want)
	}
	mustHold(t, written(t, HTML, results(markup)), "&lt;script&gt;alert(&#34;订单&#34;)")
}

func TestHTMLNeedsNoOtherFile(t *testing.T) {
	outside := regexp.MustCompile(`<script|<link|src=|href="[^#]|url\(|@import|ZgotmplZ`)
	if found := outside.FindString(written(t, HTML, results("x"))); found != "" {
		t.Errorf("the page holds %q", found)
	}
}
