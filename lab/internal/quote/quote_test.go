package quote

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/compose-spec/compose-go/v2/template"
	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	_ "flinklab/lab/internal/seeded"
)

const password = `p$a"s'w\o;r#d x`

func TestExamples(t *testing.T) {
	for _, example := range [][2]string{
		{SQL(password), `'p$a"s''w\o;r#d x'`},
		{JAAS(password), `"p$a\"s'w\\o;r#d x"`},
		{JAAS("a\n1"), `"a\0121"`},
		{Properties(password), `p$a"s'w\\o;r#d x`},
		{Properties(" 密😀"), `\ \u5bc6\ud83d\ude00`},
		{Shell(password), `'p$a"s'\''w\o;r#d x'`},
		{Shell("/opt/flink-1.20"), `/opt/flink-1.20`},
		{Shell(""), `''`},
		{YAML("1.20"), `"1.20"`},
		{JSON("<a\n>"), `"<a\n>"`},
		{Compose(password), `"p$$a\"s'w\\o;r#d x"`},
	} {
		if example[0] != example[1] {
			t.Errorf("got %s, want %s", example[0], example[1])
		}
	}
}

// survives checks that any text comes back from being quoted and then read.
func survives(t *testing.T, quote func(string) string, read func(*rapid.T, string) string) {
	awkward := rapid.SampledFrom([]rune("$\"'\\;#!=:`~*{}%&|, \t\n\r\x01\x7f\u0085\u2028\ufeff中😀u07"))
	meaningful := rapid.SampledFrom([]string{"null", "true", "1.20", "${HOME}", "a=b"})
	texts := rapid.OneOf(rapid.String(), rapid.StringOf(awkward), meaningful)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.ReplaceAll(texts.Draw(t, "text"), "\x00", "") // no command line can hold NUL
		if got := read(t, quote(text)); got != text {
			t.Fatalf("%s was read as %q", quote(text), got)
		}
	})
}

func TestShellSurvives(t *testing.T) {
	survives(t, Shell, func(t *rapid.T, quoted string) string {
		out, err := exec.Command("sh", "-c", "set -- "+quoted+`; [ $# = 1 ] && printf %s "$1"`).Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	})
}

func readYAML(t *rapid.T, quoted string) string {
	var document map[string]any
	if err := yaml.Unmarshal([]byte("key: "+quoted), &document); err != nil || strings.ContainsAny(quoted, "\r\n") {
		t.Fatalf("%s is not YAML on one line: %v", quoted, err)
	}
	return document["key"].(string)
}

func TestYAMLSurvives(t *testing.T) { survives(t, YAML, readYAML) }

func TestComposeSurvives(t *testing.T) {
	survives(t, Compose, func(t *rapid.T, quoted string) string {
		lookup := func(string) (string, bool) { return "interpolated", true }
		text, err := template.Substitute(readYAML(t, quoted), lookup)
		if err != nil {
			t.Fatal(err)
		}
		return text
	})
}

func TestSQLSurvives(t *testing.T) {
	survives(t, SQL, func(t *rapid.T, quoted string) string {
		pieces := strings.Split(quoted[1:len(quoted)-1], "''")
		if strings.Contains(strings.Join(pieces, ""), "'") {
			t.Fatalf("%s ends early", quoted)
		}
		return strings.Join(pieces, "'")
	})
}

// The next two read as Java does. The end-to-end tests give an awkward password to Java itself.

func TestJAASSurvives(t *testing.T) {
	survives(t, JAAS, func(t *rapid.T, quoted string) string {
		var text []byte
		for i := 1; i < len(quoted)-1; i++ {
			switch b := quoted[i]; {
			case b == '"' || b == '\n' || b == '\r':
				t.Fatalf("%s ends early", quoted)
			case b != '\\':
				text = append(text, b)
			case quoted[i+1] == '0':
				octal, _ := strconv.ParseUint(quoted[i+1:i+4], 8, 8)
				text, i = append(text, byte(octal)), i+3
			default:
				text, i = append(text, quoted[i+1]), i+1
			}
		}
		return string(text)
	})
}

func TestPropertiesSurvives(t *testing.T) {
	survives(t, Properties, func(_ *rapid.T, quoted string) string {
		line, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimLeft(quoted, " \t\f"), "\r", "\n"), "\n")
		var units []uint16
		for i := 0; i < len(line); i++ {
			switch {
			case line[i] != '\\':
				units = append(units, uint16(line[i])) // Latin-1
			case line[i+1] == 'u':
				unit, _ := strconv.ParseUint(line[i+2:i+6], 16, 16)
				units, i = append(units, uint16(unit)), i+5
			default:
				units, i = append(units, uint16(line[i+1])), i+1
			}
		}
		return string(utf16.Decode(units))
	})
}
