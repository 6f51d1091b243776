package sqltext

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"flinklab/lab/internal/quote"
)

func TestMask(t *testing.T) {
	// Each case is a text with the secret between « and ».
	for _, marked := range []string{
		`'properties.sasl.jaas.config' = 'PlainLoginModule required username="a" password="«s3»";', 'b' = 'c'`,
		`'properties.ssl.truststore.password' = '«s''3»', 'b' = 'c'`,
		`'jaas' = 'required password=''«s3»'';'`,
		"ssl.key.PASSWORD=«s 3»\r\nb=c",
		"a: b\n  password: «s 3»\nb: c",
		`export KAFKA_PASSWORD='«s'\''3»'`,
		`required user_admin="«s3»" user_flink="«s4»";`,
		`{"password": "«s3»", "b": "password=\"«s4»\";"}`,
		`required "user_lab-admin"="«s3»" \"user_张\"=\"«s4»\";`,
		`jdbc:x://h/db?password=«s3»&user=a`,
		`s3.secret-key: «s3»`,
		`	ssl.key.password = [hidden]`,
		`	ssl.key.password = null`,
		`Authentication failed: Invalid username or password: try again`,
		`CREATE TABLE t (password STRING, user_id INT) WITH ('a.password' = '')`,
		`SELECT 1 FROM a, b WHERE a.password = b.password`,
	} {
		want := marked
		for strings.Contains(want, "«") {
			want = want[:strings.Index(want, "«")] + Masked + want[strings.Index(want, "»")+len("»"):]
		}
		if got := Mask(strings.NewReplacer("«", "", "»", "").Replace(marked)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestMaskHidesAnyPasswordInAnyQuoting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := "Z" + rapid.StringOf(rapid.SampledFrom([]rune("Z$\"'\\;# =\n"))).Draw(t, "password")
		jaas := `Module required username="a" password=` + quote.JAAS(password) + ";"
		inJSON, _ := json.Marshal(jaas)
		for _, text := range []string{
			jaas, string(inJSON), "'jaas' = " + quote.SQL(jaas), "jaas=" + quote.Properties(jaas), "jaas: " + quote.YAML(jaas),
			"'a.password' = " + quote.SQL(password), "a.password=" + quote.Properties(password),
			"password: " + quote.YAML(password), "export PASSWORD=" + quote.Shell(password),
		} {
			if masked := Mask(text); strings.Contains(masked, "Z") || Mask(masked) != masked {
				t.Fatalf("%s became %s", text, masked)
			}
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
	line := "2024-05-01 12:00:00,000 INFO  org.apache.flink.runtime.taskmanager.Task [] - Source: orders[1] switched from DEPLOYING to RUNNING."
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		Mask(line)
	}
}
