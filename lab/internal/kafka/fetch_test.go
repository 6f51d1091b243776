package kafka

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"
	"pgregory.net/rapid"

	"flinklab/lab/internal/records"
	_ "flinklab/lab/internal/seeded"
)

func encode(offset, producer, attributes int64, values ...string) []byte {
	b := batch{firstOffset: offset, attributes: attributes}
	for _, value := range values {
		b.add(&records.Record{Value: []byte(value)}, 1)
	}
	return b.marshal(sequence{producer: producer})[4:]
}

func readAll(part fetched, position int64) (all []records.Record, err error) {
	err = part.deliver(&position, math.MaxInt64, func(record records.Record) error {
		all = append(all, record)
		return nil
	})
	return all, err
}

// response is a fetch response as kafka-go writes it, without its size.
func response(t testing.TB, version int16, compression protocol.Attributes) []byte {
	headers := []protocol.Header{{Key: "h", Value: []byte("1")}}
	set := protocol.RecordSet{Version: 2, Attributes: compression, Records: protocol.NewRecordReader(
		protocol.Record{Time: time.UnixMilli(7), Value: protocol.NewBytes([]byte("中")), Headers: headers},
		protocol.Record{Time: time.UnixMilli(5), Key: protocol.NewBytes([]byte{})},
	)}
	topic := fetch.ResponseTopic{Topic: "t", Partitions: []fetch.ResponsePartition{{
		Partition: 3, HighWatermark: 9, LastStableOffset: 8, RecordSet: set,
		AbortedTransactions: []fetch.ResponseTransaction{{ProducerID: 4, FirstOffset: 6}},
	}}}
	var out bytes.Buffer
	err := protocol.WriteResponse(&out, version, 0, &fetch.Response{Topics: []fetch.ResponseTopic{topic}})
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()[4:]
}

func TestEveryVersionAndCompressionIsRead(t *testing.T) {
	headers := []records.Header{{Name: "h", Value: []byte("1")}}
	want := []records.Record{
		{Partition: 3, Timestamp: time.UnixMilli(7), Value: []byte("中"), Headers: headers},
		{Partition: 3, Timestamp: time.UnixMilli(5), Key: []byte{}, Offset: 1},
	}
	for i, compression := range []protocol.Attributes{0, protocol.Gzip, protocol.Snappy, protocol.Lz4, protocol.Zstd} {
		version := int16(7 + i)
		parts, err := parseFetch(response(t, version, compression), version)
		if err != nil || len(parts) != 1 {
			t.Fatalf("version %d: got %+v, %v", version, parts, err)
		}
		if part := parts[0]; part.end != 9 || part.stableEnd != 8 || part.aborted[0].FirstOffset != 6 {
			t.Fatalf("version %d: got %+v", version, part)
		}
		if got, err := readAll(parts[0], 0); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v: got %+v, %v", compression, got, err)
		}
	}
}

func TestADamagedBatchIsAnErrorAndACutOneIsNot(t *testing.T) {
	data := slices.Concat(encode(0, 1, 0, "a"), encode(1, 1, 0, "b"))
	if got, err := readAll(fetched{batches: data[:len(data)-1]}, 0); len(got) != 1 || err != nil {
		t.Errorf("cut: got %+v, %v", got, err)
	}
	data[len(data)-2] = 'x'
	_, err := readAll(fetched{batches: data}, 0)
	if err == nil || !strings.Contains(err.Error(), "offset 1 are damaged") {
		t.Errorf("damaged: got %v", err)
	}
}

// transactionLog is a partition that three producers have written transactions to, at the same time.
type transactionLog struct {
	batches   [][]byte
	offsets   []int64                             // of each batch
	aborts    map[int64]fetch.ResponseTransaction // by the offset of the marker
	committed []int64
	end       int64
}

func drawLog(t *rapid.T) *transactionLog {
	log := &transactionLog{aborts: map[int64]fetch.ResponseTransaction{}}
	open := map[int64][]int64{}
	write := func(producer, attributes int64, values ...string) {
		log.batches = append(log.batches, encode(log.end, producer, attributes, values...))
		log.offsets = append(log.offsets, log.end)
		log.end += int64(len(values))
	}
	finish := func(producer int64) {
		if rapid.Bool().Draw(t, "commit") {
			log.committed = append(log.committed, open[producer]...)
		} else if len(open[producer]) > 0 {
			log.aborts[log.end] = fetch.ResponseTransaction{ProducerID: producer, FirstOffset: open[producer][0]}
		}
		delete(open, producer)
		write(producer, transactionalBit|controlBit, "marker")
	}
	for range rapid.IntRange(0, 30).Draw(t, "steps") {
		producer := rapid.Int64Range(0, 2).Draw(t, "producer")
		switch rapid.IntRange(0, 3).Draw(t, "step") {
		case 0:
			finish(producer)
		case 1:
			log.committed = append(log.committed, log.end)
			write(-1, 0, "plain")
		default:
			open[producer] = append(open[producer], log.end, log.end+1)
			write(producer, transactionalBit, "a", "b")
		}
	}
	for producer := range int64(3) {
		finish(producer)
	}
	slices.Sort(log.committed)
	return log
}

// fetch answers as a broker does: from the batch that holds position, with the aborts that reach that far.
func (log *transactionLog) fetch(position int64, batches int) (part fetched) {
	first, exact := slices.BinarySearch(log.offsets, position)
	if !exact {
		first--
	}
	part.batches = slices.Concat(log.batches[first:min(first+batches, len(log.batches))]...)
	for marker, abort := range log.aborts {
		if marker >= position {
			part.aborted = append(part.aborted, abort)
		}
	}
	return part
}

func TestOnlyCommittedRecordsAreDeliveredHoweverTheReadIsCut(t *testing.T) {
	enough := errors.New("enough")
	rapid.Check(t, func(t *rapid.T) {
		log := drawLog(t)
		var got []int64
		for position := int64(0); position < log.end; {
			part := log.fetch(position, rapid.IntRange(1, 9).Draw(t, "batches"))
			err := part.deliver(&position, log.end, func(record records.Record) error {
				got = append(got, record.Offset)
				if rapid.Bool().Draw(t, "stop") {
					return enough
				}
				return nil
			})
			if err != nil && !errors.Is(err, enough) {
				t.Fatal(err)
			}
		}
		if !slices.Equal(got, log.committed) {
			t.Fatalf("got %v, want %v", got, log.committed)
		}
	})
}

func FuzzFetch(f *testing.F) {
	f.Add(response(f, 11, 0), int64(1))
	f.Add(encode(0, 1, 0, "a")[batchHeaderSize:], int64(1))
	f.Fuzz(func(t *testing.T, data []byte, count int64) {
		parts, _ := parseFetch(data, 11)
		for _, part := range parts {
			_, _ = readAll(part, 0)
		}
		// Random data never has the right checksum, so it is also decoded without a batch header.
		read := 0
		_ = batch{body: data, count: count}.each(0, func(*records.Record) error { read++; return nil })
		if read > len(data) {
			t.Fatalf("%d records came out of %d bytes", read, len(data))
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	const value = `{"id": 123456, "user": "user123", "amount": 456.25}`
	data := encode(0, 1, 0, slices.Repeat([]string{value}, 10_000)...)
	discard := func(records.Record) error { return nil }
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		var position int64
		if err := (fetched{batches: data}).deliver(&position, math.MaxInt64, discard); err != nil {
			b.Fatal(err)
		}
	}
}
