package sqltext

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"flinklab/lab/internal/quote"
)

// checkMarked takes a text with each secret between « and ».
func checkMarked(t *testing.T, mask func(string) string, marked string) {
	t.Helper()
	want := regexp.MustCompile(`(?s)«.*?»`).ReplaceAllString(marked, Masked)
	if got := mask(strings.NewReplacer("«", "", "»", "").Replace(marked)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if again := mask(want); again != want {
		t.Errorf("masking twice gives %s\nwant %s", again, want)
	}
}

func TestOptionsAreHiddenUnlessHarmless(t *testing.T) {
	for _, marked := range []string{
		`WITH ('connector' = 'kafka', 'topic' = 't1', 'value.format' = 'json', ` +
			`'properties.group.id' = 'g1', 'x' = '«y»')`,
		`'properties.security.protocol'='SASL_SSL', 'properties.sasl.mechanism'='SCRAM-SHA-512'`,
		`'properties.sasl.kerberos.service.name'='kafka', 'scan.startup.mode'='earliest-offset'`,
		`'properties.request.timeout.ms'='5000', 'pin'='«5000»', 'properties.linger.ms'='«s3»', 'a'='true', 'b'='10 s'`,
		`'table.exec.sink.not-null-enforcer'='DROP', 'table.exec.x'='«s3»', 'execution.token'='«word»'`,
		`'properties.ssl.truststore.password' = '«s''3»', 'format' = 'csv'`,
		"'licence'\n  = -- the new one\n '«one\ntwo»', 'x' = '«a'\n'b»', 'y' = U&'«s3»')",
		`WITH ("licence" = "«s3»", 'other' = "«s3»", 'third' = «s3»)`,
		`SELECT * FROM t /*+ OPTIONS(licence='«s3»', 'topic'='t', other = '«s3»') */ WHERE name = 'x'`,
		`SET vendor.licence = «s 3»;`,
		`SET 'parallelism.default' = '2'; SET 'vendor.licence' = '«s3»'`,
		"'licence' = '«never closed»\nnext line",
		`'env.java.opts.all' = '-Xmx1g -Dlicence=«s3» -Duser.timezone=UTC ` +
			`--add-opens=java.base/java.util=ALL-UNNAMED «s3»'`,
		`'properties.sasl.jaas.config' = 'a.b.PlainLoginModule required username="«key»" password="«s;3»";', ` +
			`'format' = 'csv'`,
		`'properties.sasl.jaas.config' = 'a.Krb5LoginModule required useKeyTab=true keyTab="/k" ` +
			`principal="a@B" x=«s3»;'`,
		`'properties.sasl.jaas.config' = 'a.M required username=\"flink\" pin=\"«s3»\" code=''«s3»'' word=«s» «3»'`,
	} {
		checkMarked(t, Mask, marked)
	}
}

func TestLoginsLeaveURLs(t *testing.T) {
	for _, marked := range []string{
		`'url' = 'jdbc:mysql://«root:p@s/s?3»@db:3306/shop?useSSL=true&user=«u»&key=«a;b»'`,
		`'url' = 'jdbc:sqlserver://db;databaseName=shop;code=«{a;b=c}»;encrypt=false'`,
		`'url' = 'jdbc:db2://db:5/shop:code=«s3»;'`,
		`'url' = 'jdbc:teradata://db/USER=«u»,CODE=«s3»'`,
		`'url' = 'jdbc:oracle:thin:«scott/s 3»@//db:1521/x'`,
		`'url' = 'jdbc:postgresql://db/x?user=«a@b»&code=«s3»'`,
		`'hosts' = 'https://«a:s3»@es1:9200;https://«b:s4»@es2:9200'`,
		`'endpoint' = 'https://hooks.example/v1/services/«T0a1B2c3D4»?«s3»'`,
		`'properties.bootstrap.servers' = '«a:s3»@kafka1:9092'`,
		`'path' = 'file:///data/dt=2020/a@b'`,
		`cannot reach redis://«:s3»@cache:6379, nor amqp://«a:b/c»@mq/x or https://h/p?sig=«s3».`,
		`No suitable driver found for jdbc:oracle:thin:«scott/s3»@db:1521`,
		`at pekko.tcp://flink@jobmanager:6123/user/rpc and https://example.org/@scope/name`,
	} {
		checkMarked(t, Mask, marked)
	}
}

func TestMaskInLogs(t *testing.T) {
	for _, marked := range []string{
		`required password=''«s3»'';`,
		"ssl.key.PASSWORD=«s 3»\r\nb=c",
		"a: b\n  password: «s 3»\nb: c",
		`export KAFKA_PASSWORD='«s'\''3»'`,
		`required user_admin="«s3»" user_flink="«s4»";`,
		`{"password": "«s3»", "b": "password=\"«s4»\";", "vendor.licence.id": "«s5»"}`,
		`required "user_lab-admin"="«s3»" \"user_张\"=\"«s4»\";`,
		`s3.secret-key: «s3»`,
		`failed: api-key=«s3» vendor.licence.id=«s3», clientId=c1, -Dpin=«s3» --token «s3»`,
		`sent sasl.jaas.config=a.M required pin="«s3»"; and failed`,
		`INFO Loading configuration property: vendor.licence, «s 3»`,
		`INFO Loading configuration property: rest.port, 8081`,
		`Could not parse value '«s3»' for key 'sink.parallelism'.`,
		`Invalid value «s3» for configuration linger.ms: Not a number`,
		`sent Authorization: Bearer «abc.d3f» and Authorization: Basic «YTpi»`,
		"-----BEGIN RSA PRIVATE KEY-----«\nabc\n»-----END RSA PRIVATE KEY-----",
		"vendor.licence\t«s3»\nrest.port\t8081",
		"\tssl.key.password = [hidden]\n\tssl.key.password = null\n\tvendor.licence.id = «s3»\n\tlinger.ms = 5",
		`Authentication failed: Invalid username or password: try again`,
		`INFO --add-opens=java.base/sun.nio.ch=ALL-UNNAMED`,
		`org.example.InvalidToken: it has expired`,
		`CREATE TABLE t (password STRING, user_id INT) WITH ('a.password' = '')`,
		`SELECT 1 FROM a, b WHERE a.password = b.password AND a.id=b.id AND user_id='u1' AND kind = 'x'`,
	} {
		checkMarked(t, Mask, marked)
	}
}

func TestEveryLineOfAConfigurationIsAnOption(t *testing.T) {
	for file, marked := range map[string]string{
		"config.yaml": "rest:\n  port: 8081\n  pin: «1234»\nlicence: \"«s 3»\"\nkey: |\n  «topic: s3»\n  «s4»\n" +
			"codes:\n- «s3»\nparallelism.default: 2 #« s3»\nstate.savepoints.dir: s3://«a:b»@bucket/x\n",
		"server.properties": "num.io.threads=3\nlicence = «one \\\n  two»\n«stray s3»\n" +
			"listeners=A://:9092,B://h:@HOST_PORT@\n" +
			"listener.name.a.plain.sasl.jaas.config=a.M required user_x=\"«s3»\";\nlogger.kafka.level = DEBUG\n",
		"jaas.conf": "KafkaClient {\n  a.PlainLoginModule required\n  serviceName=kafka\n  pin=\"«s3»\";\n};\n",
		"krb5.conf": "[realms]\n  A.B = {\n    kdc = kdc:88\n  }\n[domain_realm]\n  .corp = A.B\n",
	} {
		checkMarked(t, func(text string) string { return (*Secrets)(nil).MaskConfig(file, "# was s3\n"+text) }, marked)
	}
}

func TestTimeGrowsOnlyWithTheText(t *testing.T) {
	for _, unit := range []string{
		"a://", "'a'=", "a=", "a.b.c=a&", "x://h?url=", "password=", "'url'='a?b=c&", "/*+ OPTIONS(", ":",
	} {
		text := strings.Repeat(unit, 50_000/len(unit))
		start := time.Now()
		Mask(text)
		if time.Since(start) > 5*time.Second {
			t.Errorf("%q over and over took %s", unit, time.Since(start))
		}
	}
}

func TestMaskHidesAnyPasswordInAnyQuoting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := "Z" + rapid.StringOf(rapid.SampledFrom([]rune("Z$\"'\\;# =\n"))).Draw(t, "password")
		jaas := `Module required username="a" password=` + quote.JAAS(password) + ";"
		inJSON, _ := json.Marshal(jaas)
		for _, text := range []string{
			jaas, string(inJSON), "'jaas' = " + quote.SQL(jaas),
			"jaas=" + quote.Properties(jaas), "jaas: " + quote.YAML(jaas),
			"'a.password' = " + quote.SQL(password), "a.password=" + quote.Properties(password),
			"password: " + quote.YAML(password), "export PASSWORD=" + quote.Shell(password),
		} {
			if masked := Mask(text); strings.Contains(masked, "Z") || Mask(masked) != masked {
				t.Fatalf("%s became %s", text, masked)
			}
		}
	})
}

func TestBrokenTextIsSurvived(t *testing.T) {
	parts := []string{
		"'", "''", `"`, `\"`, `\`, "`", "=", ":", ";", "&", "?", "@", "/", "{", "}", " ", "\t", "\n", "#",
		"- ", "--", "/*+ OPTIONS(", "*/", "a", "é", "\xff",
		"x://", "jdbc:oracle:thin:", "password", "a.b.c", "-D", "SET ", "${LAB_SECRET_A}", "a.LoginModule",
		"'url'='", "'sasl.jaas.config'='", "sasl.jaas.config=", "env.java.opts=", "url=",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 20).Draw(t, "parts"), "")
		if masked := Mask(text); masked != text && !strings.Contains(masked, Masked) {
			t.Fatalf("%q became %q", text, masked)
		}
		Hider{}.SQL(text)
		for _, name := range []string{"a.yaml", "a.conf", "url", "sasl.jaas.config", "env.java.opts"} {
			Hider{}.Config(name, text)
			new(Secrets).Learn(ValuesInArguments([]string{"--" + name, text, text})...)
		}
	})
}

func FuzzMask(f *testing.F) {
	f.Add(`password="a\"" 'x.password' = 'b''' user_a=\"c\" password=''d''`)
	f.Fuzz(func(t *testing.T, text string) {
		if masked := Mask(text); masked != text && !strings.Contains(masked, Masked) {
			t.Fatalf("%q became %q", text, masked)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	line := "2024-05-01 12:00:00,000 INFO  org.apache.flink.runtime.taskmanager.Task [] - " +
		"Source: orders[1] switched from DEPLOYING to RUNNING."
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		Mask(line)
	}
}
