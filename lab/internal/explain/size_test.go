package explain

import (
	"io"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"
)

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

const busyLog = "jobmanager-1  | 2027-01-02 08:00:01,123 INFO  " +
	"org.apache.flink.runtime.checkpoint.CheckpointCoordinator [] - Completed checkpoint 17\n" +
	"\tat org.apache.flink.kafka.shaded.org.apache.kafka.common.network.Selector.poll" +
	"(Selector.java:481) ~[flink-sql-connector-kafka.jar]\n" +
	"\tat org.apache.flink.connector.kafka.source.reader.KafkaPartitionSplitReader.fetch" +
	"(KafkaPartitionSplitReader.java:101)\n"

func TestMemoryDoesNotGrowWithOneLongLine(t *testing.T) {
	catalogue, _ := shipped()
	const size = 64 << 20
	filler := &endless{text: strings.ReplaceAll(busyLog, "\n", " ")}
	message := strings.NewReader(" Clock skew too great (37) ")
	log := io.MultiReader(io.LimitReader(filler, size), message, io.LimitReader(filler, 1<<20))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	report, err := catalogue.Explain(t.Context(), log)
	runtime.ReadMemStats(&after)
	if err != nil || verdict(report) != "krb-clock-skew" {
		t.Fatalf("got %+v, %v", report, err)
	}
	if evidence := report.Causes[0].Evidence[0]; !strings.Contains(evidence.Text, "Clock skew too great") {
		t.Fatalf("got %+v", evidence)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/4 {
		t.Errorf("allocated %d bytes for a log of %d", allocated, size)
	}
}

func FuzzExplain(f *testing.F) {
	for _, seed := range []string{
		busyLog, timeout, "\x1b[3", "\n\x1b[", `\u00`, "&#3",
		"\n[pod] 01:02:03 a | Clock skew\\ntoo great", "\xffClock skew too great\xe2",
	} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		explained(t, before+after)
		Summarize(before+after, before)
		report := explained(t, before+"\n.\n  No resolvable bootstrap urls\n"+after)
		if !strings.Contains(verdict(report), "bootstrap-unresolvable") {
			t.Errorf("the text around a message hid it: %+v", report)
		}
		for _, cause := range report.Causes {
			for _, e := range cause.Evidence {
				inLog := 1 <= e.Line && e.Line <= report.Lines
				printable := utf8.ValidString(e.Text) && !strings.ContainsAny(e.Text, "\x1b\n")
				if !inLog || !printable || len(e.Text) > maxExcerpt+len(ellipsis) {
					t.Errorf("this evidence cannot be shown: %+v", e)
				}
			}
		}
	})
}

func BenchmarkExplain(b *testing.B) {
	catalogue, _ := shipped()
	const size = 64 << 20
	failingLog := timeout + noModule + plainModule + "\tat " + loginFrame
	for name, text := range map[string]string{"healthy": busyLog, "failing": failingLog} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				if _, err := catalogue.Explain(b.Context(), io.LimitReader(&endless{text: text}, size)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := Shipped(); err != nil {
			b.Fatal(err)
		}
	}
}
