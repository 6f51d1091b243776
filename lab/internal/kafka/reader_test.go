package kafka

import (
	"errors"
	"strings"
	"testing"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
)

func produceLetters(t *testing.T, client *Client, letters string) {
	t.Helper()
	if _, err := client.Produce(t.Context(), "t", lines(strings.Split(letters, "")...)); err != nil {
		t.Fatal(err)
	}
}

// poll reads once. Its visit function fails at the letter stop.
func poll(t *testing.T, reader *Reader, stop string) (letters string, caughtUp bool) {
	t.Helper()
	stopped := errors.New("stopped")
	caughtUp, err := reader.Poll(t.Context(), func(record records.Record) error {
		letters += string(record.Value)
		if string(record.Value) == stop {
			return stopped
		}
		return nil
	})
	if err != nil && !errors.Is(err, stopped) {
		t.Fatal(err)
	}
	return letters, caughtUp
}

func drain(t *testing.T, reader *Reader, stop string) (all string) {
	t.Helper()
	for {
		letters, caughtUp := poll(t, reader, stop)
		all += letters
		if caughtUp {
			return all
		}
	}
}

func TestAReaderGoesOnAfterTheRecordThatFailed(t *testing.T) {
	_, client := startBroker(t, 2, nil)
	produceLetters(t, client, "abcdefgh")
	// After c, what was fetched ahead starts too late for d.
	if got := drain(t, client.NewReader("t", ReadOptions{}), "c"); got != "abcedgfh" {
		t.Errorf("got %s", got)
	}
}

func TestOnlyASnapshotMissesRecordsThatComeBetweenPolls(t *testing.T) {
	for snapshot, want := range map[bool]string{false: "bc", true: "b"} {
		_, client := startBroker(t, 1, nil)
		produceLetters(t, client, "ab")
		reader := client.NewReader("t", ReadOptions{Snapshot: snapshot})
		poll(t, reader, "")
		<-reader.ahead.done
		produceLetters(t, client, "c")
		if got := drain(t, reader, ""); got != want {
			t.Errorf("snapshot is %v: got %s", snapshot, got)
		}
	}
}

func TestAForkLeavesItsReaderWhereItWas(t *testing.T) {
	_, client := startBroker(t, 1, nil)
	produceLetters(t, client, "abc")
	reader := client.NewReader("t", ReadOptions{})
	poll(t, reader, "")
	forked := drain(t, reader.Fork(ReadOptions{}), "")
	own := drain(t, reader, "")
	if forked != "bc" || own != "bc" {
		t.Errorf("the fork got %s, and the reader %s", forked, own)
	}
}

func TestAMissingTopicNamesTheNearest(t *testing.T) {
	_, client := startBroker(t, 1, nil)
	_, err := client.NewReader("tt", ReadOptions{}).Poll(t.Context(), nil)
	if !errors.Is(err, ErrNoTopic) || problem.Of(err).Next != `Did you mean "t"?` {
		t.Errorf("got %v", err)
	}
}
