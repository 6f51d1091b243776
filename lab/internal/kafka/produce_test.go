package kafka

import (
	"context"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	kafkago "github.com/segmentio/kafka-go"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
)

func lines(texts ...string) records.Source { return records.Inline(texts, records.Layout{}) }

// answerWith answers with each code once, and then with success.
func answerWith(codes ...kafkago.Error) func(received) kafkago.Error {
	return func(received) (code kafkago.Error) {
		if len(codes) > 0 {
			code, codes = codes[0], codes[1:]
		}
		return code
	}
}

func byPartition(t *testing.T, batches []received) map[int][]string {
	values := map[int][]string{}
	for _, b := range batches {
		if b.sequence != len(values[b.partition]) {
			t.Errorf("partition %d: sequence %d after %d records", b.partition, b.sequence, len(values[b.partition]))
		}
		values[b.partition] = append(values[b.partition], b.values...)
	}
	return values
}

func TestBrokersNeitherRetriesNorCaches(t *testing.T) {
	broker, client := startBroker(t, 1, nil)
	for _, down := range []bool{true, false, true, false} {
		broker.setDown(down)
		count, err := client.Brokers(t.Context())
		if (err != nil) != down || (count == 1) == down || errors.Is(err, ErrLoginRefused) {
			t.Errorf("down is %v: got %d, %v", down, count, err)
		}
	}
}

func TestRecordsArePlacedByPartitionThenKeyThenRoundRobin(t *testing.T) {
	broker, client := startBroker(t, 3, nil)
	// Java's murmur2 gives -973932308 for "21" and -790332482 for "foobar".
	source := records.Inline([]string{
		`{"value":"a"}`, `{"value":"21","key":"21"}`, `{"value":"b"}`, `{"value":"c"}`, `{"value":"d"}`,
		`{"value":"foobar","key":"foobar"}`, `{"value":"e","key":"21","partition":2}`, `{"value":"f","partition":3}`,
	}, records.Layout{Envelope: true})
	count, err := client.Produce(t.Context(), "t", source)
	want := map[int][]string{0: {"a", "21", "d", "foobar"}, 1: {"b"}, 2: {"c", "e"}}
	if got := byPartition(t, broker.batches()); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
	if count != 7 || err == nil || !strings.Contains(err.Error(), "partition 3") {
		t.Errorf("got %d, %v", count, err)
	}
}

func TestABatchInDoubtIsSentAgainUnderTheSameSequence(t *testing.T) {
	broker, client := startBroker(t, 1, answerWith(hangUp, kafkago.NotLeaderForPartition))
	count, err := client.Produce(t.Context(), "t", lines("a"))
	once := received{producer: 1, values: []string{"a"}}
	if count != 1 || err != nil || !reflect.DeepEqual(broker.batches(), []received{once, once}) {
		t.Errorf("got %d, %v, %+v", count, err, broker.batches())
	}
}

func TestABatchInDoubtFailsIfTheBrokerCannotTellARepeat(t *testing.T) {
	for envelope, answer := range map[string]func(received) kafkago.Error{
		`{"value":"a"}`:               answerWith(hangUp, kafkago.UnknownProducerId),
		`{"value":"a","timestamp":1}`: answerWith(hangUp),
	} {
		broker, client := startBroker(t, 1, answer)
		_, err := client.Produce(t.Context(), "t", records.Inline([]string{envelope}, records.Layout{Envelope: true}))
		if err == nil || !strings.Contains(err.Error(), "may or may not have reached") || len(broker.batches()) != 1 {
			t.Errorf("%s: got %v, %+v", envelope, err, broker.batches())
		}
	}
}

func TestAForgottenProducerGetsANewID(t *testing.T) {
	broker, client := startBroker(t, 1, answerWith(kafkago.UnknownProducerId))
	_, err := client.Produce(t.Context(), "t", lines("a"))
	if err != nil || !reflect.DeepEqual(broker.batches(), []received{{producer: 2, values: []string{"a"}}}) {
		t.Errorf("got %v, %+v", err, broker.batches())
	}
}

func TestOnlyARecordThatIsTooLargeByItselfIsRefused(t *testing.T) {
	broker, client := startBroker(t, 1, func(b received) kafkago.Error {
		if len(strings.Join(b.values, "")) > 3 {
			return kafkago.MessageSizeTooLarge
		}
		return 0
	})
	small := strings.Split("abcdefghijk", "")
	count, err := client.Produce(t.Context(), "t", lines(append(small, "large", "z")...))
	if got := byPartition(t, broker.batches())[0]; count != len(small) || !slices.Equal(got, small) {
		t.Errorf("got %d: %v", count, got)
	}
	if err == nil {
		t.Fatal("the large record was accepted")
	}
	if p := problem.Of(err); p.Kind != problem.BadInput || !strings.Contains(p.Next, "message.max.bytes") {
		t.Errorf("got %v", err)
	}
}

func TestManyMegabytesKeepTheirOrder(t *testing.T) {
	broker, client := startBroker(t, 1, nil)
	var want []string
	for i := range 60 {
		want = append(want, strings.Repeat(string(rune('A'+i)), 20_000*i))
	}
	_, err := client.Produce(t.Context(), "t", lines(want...))
	if err != nil || !slices.Equal(byPartition(t, broker.batches())[0], want) {
		t.Errorf("the records differ: %v", err)
	}
}

func TestAPipeIsSentWhileItIsOpenAndLeftWhenTheContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	broker, client := startBroker(t, 1, func(received) kafkago.Error { cancel(); return 0 })
	reader, writer := io.Pipe()
	defer writer.Close()
	go func() { _, _ = writer.Write([]byte("a\n")) }()
	_, err := client.Produce(ctx, "t", records.Read("pipe", reader, records.Layout{}))
	if !errors.Is(err, context.Canceled) || len(broker.batches()) != 1 {
		t.Errorf("got %v, %+v", err, broker.batches())
	}
}
