package kafka

import (
	"bytes"
	"encoding/binary"
	"net"
	"sync"
	"testing"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/apiversions"
	"github.com/segmentio/kafka-go/protocol/fetch"
	"github.com/segmentio/kafka-go/protocol/initproducerid"
	"github.com/segmentio/kafka-go/protocol/listoffsets"
	"github.com/segmentio/kafka-go/protocol/metadata"
	"github.com/segmentio/kafka-go/protocol/produce"
)

// fakeBroker has one topic, t. It stands in for the failures that a real
// broker cannot be made to have at a chosen moment.
type fakeBroker struct {
	listener   net.Listener
	partitions int

	mutex sync.Mutex
	// down makes it accept a connection and close it, as a lab's port does while the broker starts.
	down bool
	// answer gives the error code for a batch, or hangUp.
	answer    func(received) kafkago.Error
	received  []received
	producers int64
}

const hangUp kafkago.Error = -100

// received is a batch as kafka-go decodes it.
type received struct {
	partition int
	producer  int64
	sequence  int
	values    []string
}

func startBroker(t *testing.T, partitions int, answer func(received) kafkago.Error) (*fakeBroker, *Client) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	broker := &fakeBroker{listener: listener, partitions: partitions, answer: answer}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go broker.serve(conn)
		}
	}()
	client, err := Connect(Config{Bootstrap: []string{listener.Addr().String()}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close(); listener.Close() })
	return broker, client
}

func (b *fakeBroker) setDown(down bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.down = down
}

func (b *fakeBroker) batches() []received {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.received
}

func (b *fakeBroker) serve(conn net.Conn) {
	defer conn.Close()
	wire := protocol.NewConn(conn, "")
	for {
		version, id, _, request, err := protocol.ReadRequest(wire)
		if err != nil {
			return
		}
		if request, ok := request.(*fetch.Request); ok {
			_, _ = conn.Write(b.fetch(request))
			continue
		}
		response := b.respond(request)
		if response == nil || protocol.WriteResponse(wire, version, id, response) != nil {
			return
		}
	}
}

func (b *fakeBroker) respond(request protocol.Message) protocol.Message {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.down {
		return nil
	}
	switch request := request.(type) {
	case *apiversions.Request:
		response := &apiversions.Response{}
		offered := []protocol.ApiKey{protocol.Produce, protocol.Metadata, protocol.ListOffsets, protocol.Fetch}
		for _, key := range offered {
			response.ApiKeys = append(response.ApiKeys, apiversions.ApiKeyResponse{ApiKey: int16(key), MaxVersion: 7})
		}
		return response
	case *metadata.Request:
		topic := metadata.ResponseTopic{Name: "t"}
		for partition := range int32(b.partitions) {
			topic.Partitions = append(topic.Partitions, metadata.ResponsePartition{PartitionIndex: partition})
		}
		self := metadata.ResponseBroker{Host: "127.0.0.1", Port: int32(b.listener.Addr().(*net.TCPAddr).Port)}
		return &metadata.Response{Brokers: []metadata.ResponseBroker{self}, Topics: []metadata.ResponseTopic{topic}}
	case *listoffsets.Request:
		var answers []listoffsets.ResponsePartition
		for _, asked := range request.Topics[0].Partitions {
			answers = append(answers, listoffsets.ResponsePartition{Partition: asked.Partition})
		}
		return &listoffsets.Response{Topics: []listoffsets.ResponseTopic{{Partitions: answers}}}
	case *initproducerid.Request:
		b.producers++
		return &initproducerid.Response{ProducerID: b.producers}
	case *produce.Request:
		return b.take(request.Topics[0].Partitions[0])
	}
	return nil
}

func (b *fakeBroker) take(part produce.RequestPartition) protocol.Message {
	sent := part.RecordSet.Records.(*protocol.RecordStream).Records[0].(*protocol.RecordBatch)
	got := received{partition: int(part.Partition), producer: sent.ProducerID, sequence: int(sent.BaseSequence)}
	for record, err := sent.ReadRecord(); err == nil; record, err = sent.ReadRecord() {
		value, _ := protocol.ReadAll(record.Value)
		got.values = append(got.values, string(value))
	}
	var code kafkago.Error
	if b.answer != nil {
		code = b.answer(got)
	}
	if code == 0 || code == hangUp {
		b.received = append(b.received, got)
	}
	if code == hangUp {
		return nil
	}
	result := produce.ResponseTopic{Partitions: []produce.ResponsePartition{{ErrorCode: int16(code)}}}
	return &produce.Response{Topics: []produce.ResponseTopic{result}}
}

// fetch answers in version 7, with one record of each partition.
func (b *fakeBroker) fetch(request *fetch.Request) []byte {
	var out bytes.Buffer
	write := func(values ...any) {
		for _, value := range values {
			_ = binary.Write(&out, binary.BigEndian, value)
		}
	}
	write([4 + 4 + 2 + 4]byte{}, int32(1), int16(0), int32(len(request.Topics[0].Partitions)))
	for _, wanted := range request.Topics[0].Partitions {
		var log []string
		for _, stored := range b.batches() {
			if stored.partition == int(wanted.Partition) {
				log = append(log, stored.values...)
			}
		}
		var data []byte
		end := int64(len(log))
		if wanted.FetchOffset < end {
			data = encode(wanted.FetchOffset, -1, 0, log[wanted.FetchOffset])
		}
		write(wanted.Partition, int16(0), end, end, int64(0), int32(0), int32(len(data)), data)
	}
	return append(binary.BigEndian.AppendUint32(nil, uint32(out.Len())), out.Bytes()...)
}
