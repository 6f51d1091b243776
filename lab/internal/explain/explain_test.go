package explain

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
)

var shipped = sync.OnceValues(Shipped)

func explained(t testing.TB, log string) Report {
	t.Helper()
	catalogue, err := shipped()
	if err != nil {
		t.Fatal(err)
	}
	report, err := catalogue.Explain(t.Context(), strings.NewReader(log))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// verdict writes a report as "id id~ id?" for proven, likely and possible causes.
func verdict(report Report) string {
	marks := map[Confidence]string{Likely: "~", Possible: "?"}
	var ids []string
	for _, cause := range report.Causes {
		ids = append(ids, cause.ID+marks[cause.Confidence])
	}
	return strings.Join(ids, " ")
}

const (
	timeout = "org.apache.kafka.common.errors.TimeoutException: " +
		"Timed out waiting for a node assignment. Call: describeTopics\n"
	noModule     = "LoginException: No LoginModule found for "
	plainModule  = "org.apache.kafka.common.security.plain.PlainLoginModule\n"
	shading      = "org.apache.flink.kafka.shaded."
	loginFrame   = "org.apache.kafka.common.security.authenticator.AbstractLogin.login(AbstractLogin.java:60)\n"
	notConnected = " could not be established. Node may not be available.\n"
)

func TestOneMessageSeveralCauses(t *testing.T) {
	const (
		nodeUnreachable = " (localhost/127.0.0.1:9092)" + notConnected + timeout
		kcatRefused     = " Connect to ipv4#127.0.0.1:9092 failed: Connection refused"
	)
	for name, c := range map[string]struct{ log, want string }{
		"timeout alone": {
			timeout,
			"advertised-localhost? bootstrap-localhost? missing-security-protocol? plaintext-to-tls? tls-untrusted-ca?",
		},
		"bootstrap node": {"Connection to node -1" + nodeUnreachable, "bootstrap-localhost"},
		"real node":      {"Connection to node 1001" + nodeUnreachable, "advertised-localhost"},
		"broker's log decides": {
			timeout + "Unexpected Kafka request of type METADATA during SASL handshake.",
			"missing-security-protocol",
		},
		"settings narrow it": {
			"security.protocol = SASL_PLAINTEXT\n" + timeout,
			"advertised-localhost? bootstrap-localhost? plaintext-to-tls?",
		},
		"hint ranks": {
			timeout + "Failed authentication with /10.0.0.4 (SSL handshake failed)",
			"plaintext-to-tls~ advertised-localhost? bootstrap-localhost? missing-security-protocol? tls-untrusted-ca?",
		},
		"plain name, shaded":    {noModule + plainModule + "\tat " + shading + loginFrame, "login-module-unshaded"},
		"shaded name, plain":    {noModule + shading + plainModule + "\tat " + loginFrame, "login-module-shaded"},
		"plain name, no frames": {noModule + plainModule, "login-module-unshaded?"},
		"Java 8": {
			"unable to find LoginModule class: " + plainModule + "\tat " + shading + loginFrame,
			"login-module-unshaded",
		},
		"misleading last cause": {
			"KrbException: Clock skew too great (37)\n" +
				"Caused by: KrbException: Identifier doesn't match expected value (906)",
			"krb-clock-skew",
		},
		"two errors, in order": {
			"No serviceName defined in either JAAS or Kafka config\nNoResourceAvailableException",
			"no-service-name not-enough-slots",
		},
		"a consequence": {
			"the client is being asked for a password\nKrbException: Cannot locate default realm",
			"krb-no-config",
		},
		"librdkafka, bootstrap": {"localhost:9092/bootstrap:" + kcatRefused, "bootstrap-localhost"},
		"librdkafka, broker":    {"localhost:9092/1:" + kcatRefused, "advertised-localhost"},
		"librdkafka, no SASL": {
			"Disconnected: verify that security.protocol is correctly configured, " +
				"broker might require SASL authentication",
			"missing-security-protocol",
		},
	} {
		if got := verdict(explained(t, c.log)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAdviceFitsAFormatOptionWithoutItsPrefix(t *testing.T) {
	const log = "Unsupported options found for 'kafka'.\n\nUnsupported options:\n\nignore-parse-errors\n"
	causes := explained(t, log).Causes
	if len(causes) != 1 || !strings.Contains(causes[0].Fix, "'csv.ignore-parse-errors'") {
		t.Errorf("got %+v", causes)
	}
}

func TestLookAlikesAreNotGuessed(t *testing.T) {
	for _, log := range []string{
		"",
		noModule + plainModule + "\tat " + loginFrame,
		noModule + "com.example.OwnLoginModule",
		"Could not find any factory for identifier 'jdbc' that implements DynamicTableFactory",
		"Unsupported options found for 'filesystem'.",
		"Could not transfer artifact a:b:pom:1 from/to mirror: PKIX path building failed",
		"java.net.SocketTimeoutException: Receive timed out\n\tat com.sun.jndi.dns.DnsClient.doUdpQuery",
		"rsync: Checksum failed",
		"java.lang.OutOfMemoryError: Java heap space\n\tat com.example.Cache.put",
		"java.lang.NoSuchMethodError: com.google.common.base.Preconditions.checkArgument",
		"java.lang.ClassNotFoundException: org.apache.kafka.connect.data.Schema",
		"[RaftManager id=1] Connection to node 1 (localhost/127.0.0.1:9093)" + notConnected,
		"Connection to node -1 (kafka/172.25.0.2:9092)" + notConnected + timeout,
		"Failed to load SSL keystore /k.jks of type JKS\n" +
			"Caused by: java.io.IOException: keystore password was incorrect",
		"Failed to deserialize consumer record due to\n" +
			"Caused by: ExceptionInChainedOperatorException: Could not forward element to next operator",
		"StreamPhysicalOverAggregate doesn't support consuming update changes " +
			"which is produced by node GroupAggregate",
		"class a.StringSerializer is not an instance of org.apache.kafka.common.serialization.Deserializer",
		"class a.StringDeserializer is not an instance of org.apache.kafka.common.serialization.Serializer",
		"ERROR [ZooKeeperClient] Auth failed.",
		"Failed to create new KafkaAdminClient\nRecovery is suppressed by NoRestartBackoffTimeStrategy",
	} {
		if got := verdict(explained(t, log)); got != "" {
			t.Errorf("found %q in %q", got, log)
		}
	}
}

func TestEveryEntryIsFoundByItsOwnMessage(t *testing.T) {
	catalogue, _ := shipped()
	for _, entry := range catalogue.Entries {
		// This one is a metric, which says nothing without its operator.
		if entry.ID == "idle-partition" {
			continue
		}
		if !slices.ContainsFunc(explained(t, entry.Error).Causes, func(c Cause) bool { return c.ID == entry.ID }) {
			t.Errorf("%s is not found in %q", entry.ID, entry.Error)
		}
	}
}

func TestEvidence(t *testing.T) {
	const message = "JAAS config entry not terminated by semi-colon"
	for name, c := range map[string]struct {
		log  string
		want Evidence
	}{
		"numbered":  {"one\r\n\r\nthree: " + message + "\r\nfour", Evidence{3, "three: " + message}},
		"coloured":  {"\x1b[31mERROR\x1b[0m \a" + message, Evidence{1, "ERROR " + message}},
		"wrapped":   {"x\nentry not termi\nnated by semi-colon\ny", Evidence{2, "entry not termi nated by semi-colon"}},
		"literal n": {`at a.b\nCaused by: ` + message + `\n\tat c.d`, Evidence{1, "Caused by: " + message}},
		"secret":    {message + ` in password="hunter two"`, Evidence{1, message + ` in password="******"`}},
		"long secret": {
			`password="` + strings.Repeat("hunter", 100) + `" ` + message,
			Evidence{1, `password="******" ` + message},
		},
	} {
		if got := explained(t, c.log).Causes[0].Evidence[0]; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestSignsAreFoundAcrossBlockBoundaries(t *testing.T) {
	frames := strings.Repeat("\tat java.base/LoginContext.invoke\n", 20)
	log := noModule + plainModule + frames + "\tat " + shading + loginFrame
	for _, boundary := range []int{blockSize - 2*margin, blockSize - margin, blockSize, 2*blockSize - 3*margin} {
		for shift := -900; shift <= 30; shift += 155 {
			lines := (boundary + shift) / 5
			report := explained(t, strings.Repeat("fine\n", lines)+log+strings.Repeat("fine\n", margin))
			found := verdict(report) == "login-module-unshaded"
			if !found || report.Causes[0].Evidence[0].Line != lines+1 || report.Lines != lines+22+margin {
				t.Fatalf("after %d lines: %+v", lines, report)
			}
		}
	}
}

func TestReadErrorsAndCancellationEndTheScan(t *testing.T) {
	catalogue, _ := shipped()
	broken := errors.New("disk on fire")
	log := io.MultiReader(strings.NewReader(timeout), iotest.ErrReader(broken))
	if _, err := catalogue.Explain(t.Context(), log); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := catalogue.Explain(ctx, &endless{text: timeout}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestGist(t *testing.T) {
	trace := "a.Exception: outer\n\tat a\n" +
		"Caused by: b.Exception: middle\n\tat b\n" +
		"Caused by: c.Exception: password=hunter2\n" + strings.Repeat("\tat c\n", 50)
	want := []string{"Caused by: b.Exception: middle", "Caused by: c.Exception: password=******", "at c", "at c"}
	if got := Summarize(trace, ""); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := Summarize("1\n2\n3\n4\n5\n6\n\n7\n", ""); !slices.Equal(got, []string{"3", "4", "5", "6", "7"}) {
		t.Errorf("got %q", got)
	}
}

func TestGistOfAMistakeInSQLRepeatsNothing(t *testing.T) {
	const gateway = "a.SqlExecutionException: Failed to execute the operation 1."
	const invalid = "org.apache.flink.table.api.ValidationException: "
	for told, c := range map[string]struct{ outer, root, want string }{
		`ParseException: Encountered "t" at line 1, column 15.`: {
			`org.apache.calcite.sql.parser.SqlParseException: Encountered "t" at line 1, column 15.`,
			`a.ParseException: Encountered "t" at line 1, column 15.` + "\nWas expecting one of:\n    <EOF>", "",
		},
		"SqlValidatorException: At line 2, column 3: No 'x'": {
			"org.apache.calcite.runtime.CalciteContextException: From line 2, column 3 to line 2, column 6: No 'x'",
			"a.SqlValidatorException: No 'x'", "",
		},
		"ValidationException: Types differ. Cause: the number.": {
			gateway,
			invalid + "Types differ.\nCause: the number.\n\nQuery schema: [a]\nSink schema:  []",
			"Query schema: [a]|Sink schema: []",
		},
		"IllegalArgumentException: maybe": {
			invalid + "Invalid value for 'k'.", "a.IllegalArgumentException: maybe", "Invalid value for 'k'.",
		},
	} {
		trace := "a.Exception: x\n\tat a\n" +
			"Caused by: " + c.outer + "\n\tat b\n" +
			"Caused by: " + c.root + "\n\tat c\n\t... 7 more"
		if got := strings.Join(Summarize(trace, "-e:1: "+told), "|"); got != c.want {
			t.Errorf("after %q: got %q, want %q", told, got, c.want)
		}
	}
}
