//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/stack"
)

// TestFullKafkaClient compares lab's client with kcat and Java's, on the oldest and the newest broker.
func TestFullKafkaClient(t *testing.T) {
	t.Parallel()
	classPath := buildHostClient(t)
	for kafkaVersion, flink := range map[string]string{
		"4.4.0": "",
		"1.1.1": "flink: {version: 1.17.1, connector: thin}\n", // shares its start-up archives with kerberos-csv
	} {
		t.Run(kafkaVersion, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			const acls = "security: {acls: [{topic: '*'}, {transactionalId: '*'}, {cluster: true}]}\n"
			s.Lab("up", s.Write("client.yaml", "preset: kerberos\n"+acls+flink), "--kafka", kafkaVersion)
			checkQuickStart(s)
			lab := s.OnlyLab()
			client, err := lab.Kafka()
			s.Check(err)
			defer client.Close()
			java := func(topic, settings string) *hostClient {
				krb5 := "-Djava.security.krb5.conf=" + filepath.Join(lab.Dir, "secrets", "krb5.conf")
				return s.startHostClient(classPath, s.Lab("connect", "properties")+settings, topic, krb5)
			}

			topics := []kafka.Topic{{Name: "ledger"}, {Name: "keys", Partitions: 7}}
			s.Check(client.EnsureTopics(t.Context(), topics...))
			checkTransactions(s, java("ledger", "compression.type=snappy"))
			checkKeysGoWhereJavaPutsThem(s, java("keys", ""))
			checkCompression(s, kafkaVersion)
			checkRecordSizes(s, client)
			checkTopicsAndACLs(s, client, lab.Spec.Security.User)
			checkBrokerKill(s, lab, client)
		})
	}
}

func checkTransactions(s *sandbox, java *hostClient) {
	agree := func(committed, all string) {
		s.t.Helper()
		want := strings.Join(strings.Fields(committed), "\n") + "\n"
		// A broker writes a transaction's markers after it has answered the producer.
		s.Lab("consume", "ledger", "--count", fmt.Sprint(len(strings.Fields(committed))))
		s.Equal("lab", s.Lab("consume", "ledger"), want)
		s.Equal("kcat", s.Shell("kcat -C -t ledger -e -q -X isolation.level=read_committed"), want)
		want = strings.Join(strings.Fields(all), "\n") + "\n"
		s.Equal("lab, uncommitted", s.Lab("consume", "ledger", "--uncommitted"), want)
		s.Equal("kcat, uncommitted", s.Shell("kcat -C -t ledger -e -q -X isolation.level=read_uncommitted"), want)
	}
	java.do("tx1 begin", "tx2 begin", "tx1 send k lost1", "tx2 send k kept1", "p send k plain1",
		"tx1 send k lost2", "tx1 abort", "tx2 commit",
		"tx1 begin", "tx1 send k kept2", "tx1 commit", "tx2 begin", "tx2 send k open", "p send k plain2")
	agree("kept1 plain1 kept2", "lost1 kept1 plain1 lost2 kept2 open plain2")
	got := s.Try("lab", "consume", "ledger", "--count", "4", "--timeout", "2s")
	if got.Code != 1 || !strings.Contains(got.Stderr, "open transaction") {
		s.t.Fatalf("waiting behind an open transaction: %+v", got)
	}
	java.do("tx2 abort")
	agree("kept1 plain1 kept2 plain2", "lost1 kept1 plain1 lost2 kept2 open plain2")
}

func checkKeysGoWhereJavaPutsThem(s *sandbox, java *hostClient) {
	var lines string
	for i := range 30 {
		key := strings.Repeat("k", i%5) + fmt.Sprint(i)
		lines += key + ":" + java.do("p send "+key+" java") + "\n"
	}
	s.Lab("produce", "keys", "-K", ":", s.Write("keys.txt", lines))
	s.Equal("records in the partition that Java chose",
		s.Shell(`kcat -C -t keys -e -q -f '%s=partition %p\n' | grep -c '^\(.*\)=\1$'`), "30\n")
}

func checkCompression(s *sandbox, version string) {
	codecs := []string{"gzip", "snappy", "lz4", "zstd"}
	if version == "1.1.1" {
		codecs = codecs[:3]
	}
	want := strings.Repeat("a line that compresses well 中文\n", 1000)
	for _, codec := range codecs {
		file := s.Write("lines.txt", want)
		s.Shell("lab produce " + codec + " </dev/null; kcat -P -z " + codec + " -t " + codec + " -l " + file)
		s.Equal(codec, s.Lab("consume", codec), want)
	}
}

func checkRecordSizes(s *sandbox, client *kafka.Client) {
	produce := func(topic string, count int, template string) error {
		source, err := records.Generate(records.Template{Count: count, Value: template})
		s.Check(err)
		_, err = client.Produce(s.t.Context(), topic, source)
		return err
	}
	s.Check(produce("large", 3, "${text 1048576}"))
	s.Equal("records of 1 MiB", s.Lab("consume", "large"), s.Shell("kcat -C -t large -c 3 -q"))
	err := produce("large", 1, "${text 3000000}")
	if err == nil || !strings.Contains(problem.Of(err).Next, "message.max.bytes") {
		s.t.Fatalf("a record past the limit: %v", err)
	}
	strict := kafka.Topic{Name: "strict", Config: map[string]string{"max.message.bytes": "500"}}
	s.Check(client.EnsureTopics(s.t.Context(), strict))
	s.Check(produce("strict", 1000, "${n}"))
	s.Equal("small records under a small limit", s.Lab("consume", "strict"), s.Run("seq", "0", "999"))
}

func checkTopicsAndACLs(s *sandbox, client *kafka.Client, user string) {
	ctx := s.t.Context()
	everything := kafka.ACL{User: user, Kind: "topic", Name: "*"}
	reading := kafka.ACL{User: user, Kind: "topic", Name: "strict", Operations: []string{"read"}}
	s.Check(client.Revoke(ctx, everything))
	s.Shell("kcat -C -t strict -c 1 2>&1 | grep -qi 'authorization failed'")
	s.Check(client.Grant(ctx, reading))
	s.Equal("with the ACL", s.Shell("kcat -C -t strict -c 1 -q"), "0\n")

	count, err := client.Count(ctx, "strict")
	s.Check(err)
	s.Equal("the count", fmt.Sprint(count), "1000")
	s.Check(client.DeleteTopics(ctx, "strict", "never-made"))
	if got := s.Try("lab", "consume", "strict"); got.Code != 2 {
		s.t.Fatalf("a deleted topic: %+v", got)
	}
	topics, err := client.Topics(ctx)
	s.Check(err)
	if strings.Contains(strings.Join(topics, " "), "strict") {
		s.t.Fatalf("reading made the topic again: %v", topics)
	}
}

// checkBrokerKill kills the broker during a stream of records, which must arrive once each and in order.
func checkBrokerKill(s *sandbox, lab *stack.Lab, client *kafka.Client) {
	ctx := s.t.Context()
	s.Check(client.EnsureTopics(ctx, kafka.Topic{Name: "stream"}))
	source, err := records.Generate(records.Template{Count: 2_000_000, Value: "${n}"})
	s.Check(err)
	killed, produced := make(chan struct{}), make(chan error, 1)
	go func() {
		_, err := client.Produce(ctx, "stream", func(yield func(records.Record, error) bool) {
			for record, err := range source {
				if string(record.Value) == "1999999" {
					<-killed // so that the stream outlasts the broker, however fast it is
				}
				if !yield(record, err) {
					return
				}
			}
		})
		produced <- err
	}()
	comparison, err := records.Expect(ctx, source, records.Rules{Ordered: true})
	s.Check(err)
	reader := client.NewReader("stream", kafka.ReadOptions{})
	read := func(until func(caughtUp bool) bool) {
		s.Eventually("the records", 2*time.Minute, func() error {
			caughtUp, err := reader.Poll(ctx, func(record records.Record) error { comparison.Add(record); return nil })
			s.Check(err)
			if !until(caughtUp) {
				return fmt.Errorf("%+v", comparison.Counts())
			}
			return nil
		})
	}
	read(func(bool) bool { return comparison.Counts().Missing < comparison.Counts().Expected })
	s.Check(lab.Faults.Kill(ctx, "kafka1"))
	close(killed)
	s.Check(lab.Faults.Start(ctx, "kafka1"))
	s.Check(<-produced)
	read(func(caughtUp bool) bool { return caughtUp })
	if diff, _ := comparison.Diff(ctx); !comparison.Matched() {
		s.t.Fatalf("%s\n%s", diff.Summary(), diff)
	}
}
