//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/stack"
)

// awkwardPassword has a character that is special to each of compose, JAAS, properties, SQL and the shell.
const awkwardPassword = `p$a"s'w\o;r#d x`

func TestFullHostClients(t *testing.T) {
	t.Parallel()
	classPath := buildHostClient(t)
	presets := []string{"kerberos", "kerberos-ssl", "sasl-plain", "sasl-ssl", "scram", "mtls", "plaintext"}
	for _, preset := range presets {
		t.Run(preset, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.Home = filepath.Join(s.Dir, "my labs 实验室")
			file := "preset: " + preset + "\n"
			hasPassword := slices.Contains([]string{"sasl-plain", "sasl-ssl", "scram"}, preset)
			if hasPassword {
				file += "security: {password: " + quote.YAML(awkwardPassword) + "}\n"
			}
			if preset == "scram" {
				// Debian's kcat has a librdkafka from before 2.6.1, whose SCRAM nonce Kafka 4 rejects.
				file += "kafka: {version: 3.9.1}\n"
			}
			s.Lab("up", s.Write("ide.yaml", file))
			s.Lab("produce", "greetings", s.Write("first.txt", "from-lab\n"))

			s.Write("kcat.conf", s.Lab("connect", "kcat"))
			s.Shell("echo from-kcat | kcat -F kcat.conf -P -t greetings")
			s.Equal("kcat through env", s.Shell("kcat -C -t greetings -e -q"), "from-lab\nfrom-kcat\n")

			properties := s.Lab("connect", "properties")
			var options []string
			if strings.HasPrefix(preset, "kerberos") {
				krb5 := s.Write("krb5.conf", s.Lab("connect", "krb5"))
				options = append(options, "-Djava.security.krb5.conf="+krb5)
			}
			java := s.startHostClient(classPath, properties, "greetings", options...)
			s.Equal("Java's first record", java.do("read"), "from-lab")
			java.do("p send k from-java")
			want := "from-lab\nfrom-kcat\nfrom-java\n"

			if login := regexp.MustCompile(`sasl\.jaas\.config=.*`); login.MatchString(properties) {
				jaas := s.Write("jaas.conf", s.Lab("connect", "jaas"))
				options = append(options, "-Djava.security.auth.login.config="+jaas)
				withoutLogin := login.ReplaceAllString(properties, "")
				s.startHostClient(classPath, withoutLogin, "greetings", options...).do("p send k from-jaas")
				want += "from-jaas\n"
			}
			if hasPassword {
				s.Lab("sql", "-e", "CREATE TABLE t (line STRING) "+
					"WITH ('connector' = 'kafka', 'topic' = 'greetings', 'format' = 'raw', "+
					s.Lab("connect", "sql")+"); INSERT INTO t VALUES ('from-flink')")
				want += "from-flink\n"
			}
			s.Equal("the topic", s.Lab("consume", "greetings"), want)
		})
	}
}

// Shell runs a command line after the settings of `lab connect env`.
func (s *sandbox) Shell(line string) string {
	s.t.Helper()
	return s.Run("sh", "-ec", s.Lab("connect", "env")+line)
}

// Equal ends the test unless got is want.
func (s *sandbox) Equal(what, got, want string) {
	s.t.Helper()
	if got != want {
		s.t.Fatalf("%s: got\n%.2000s\nwant\n%.2000s", what, got, want)
	}
}

// buildHostClient compiles testdata/java/HostClient.java with the host's JDK, and returns its class path.
func buildHostClient(t *testing.T) string {
	s := newSandbox(t)
	host, err := stack.Open(t.Context())
	s.Check(err)
	// This is the last series of clients that works with every broker from 1.1 to 4.x.
	jars, err := host.Images.Maven.Jars(t.Context(), []string{
		"org.apache.kafka:kafka-clients:3.9.1", "org.slf4j:slf4j-api:1.7.36", "org.xerial.snappy:snappy-java:1.1.10.5",
	})
	s.Check(err)
	classPath := strings.Join(append(jars, s.Dir), string(filepath.ListSeparator))
	source, err := filepath.Abs(filepath.Join("testdata", "java", "HostClient.java"))
	s.Check(err)
	s.Run("javac", "-cp", classPath, "-d", s.Dir, source)
	return classPath
}

// hostClient is a running HostClient.java.
type hostClient struct {
	t       *testing.T
	input   io.Writer
	answers *bufio.Scanner
	log     string
}

func (s *sandbox) startHostClient(classPath, properties, topic string, options ...string) *hostClient {
	s.t.Helper()
	dir := s.t.TempDir()
	file := filepath.Join(dir, "client.properties")
	s.Check(os.WriteFile(file, []byte(properties), 0o600))
	args := slices.Concat(options, []string{"-XX:TieredStopAtLevel=1", "-cp", classPath, "HostClient", file, topic})
	java := s.Command("java", args...)
	java.Env = append(java.Env, "LC_ALL=C.UTF-8") // or Java cannot open a path with Chinese in it
	log, err := os.Create(filepath.Join(dir, "stderr"))
	s.Check(err)
	defer log.Close()
	java.Stderr = log
	input, err := java.StdinPipe()
	s.Check(err)
	output, err := java.StdoutPipe()
	s.Check(err)
	s.Check(java.Start())
	s.t.Cleanup(func() { _ = java.Wait() }) // the end of the test kills it
	return &hostClient{t: s.t, input: input, answers: bufio.NewScanner(output), log: log.Name()}
}

// do carries out commands, and returns the answer to the last.
func (c *hostClient) do(commands ...string) string {
	c.t.Helper()
	for _, command := range commands {
		if _, err := fmt.Fprintln(c.input, command); err != nil || !c.answers.Scan() {
			log, _ := os.ReadFile(c.log)
			c.t.Fatalf("Java failed at %q:\n%s", command, log)
		}
	}
	return c.answers.Text()
}
