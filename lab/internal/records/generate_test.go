package records

import (
	"slices"
	"strings"
	"testing"

	"flinklab/lab/internal/problem"
)

func generate(t *testing.T, template Template) []string {
	t.Helper()
	source, err := Generate(template)
	if err != nil {
		t.Fatal(err)
	}
	return values(t, source)
}

// The random values must never change: users keep results that depend on them.
func TestGenerate(t *testing.T) {
	for template, want := range map[string]string{
		`{"a":{"id":${n}}}`:                   `{"a":{"id":9}} {"a":{"id":10}}`,
		"${n % 10}${n%3}${cycle a b} $${n}$":  "90b ${n}$ 01a ${n}$",
		"${time 2024-05-01 23:59:50 1s}":      "2024-05-01 23:59:59 2024-05-02 00:00:00",
		"${time 2024-05-01T00:00:00.0Z 1ms}":  "2024-05-01T00:00:00.009Z 2024-05-01T00:00:00.010Z",
		"${decimal -0.05 -0.05} ${int -7 -7}": "-0.05 -7 -0.05 -7",
		"${int 1 100} ${int 1 100 #b}":        "69 100 2 78",
		"${pick x y z} ${text 4}":             "x dvjq z vall",

		"${uuid}": "179af4af-9831-4ddc-bc5e-5c9837b3b09d 2d9c2861-b93b-4161-ac20-145e8121358e",
	} {
		if got := strings.Join(generate(t, Template{Start: 9, Count: 2, Value: template}), " "); got != want {
			t.Errorf("%s: got %s", template, got)
		}
	}
}

func TestAPlaceholderHasTheSameValueInAnyTemplate(t *testing.T) {
	whole := generate(t, Template{Count: 50, Seed: 7, Value: "${text 3}:${int 1 1000}"})
	part := generate(t, Template{Start: 40, Count: 10, Seed: 7, Value: ":${int  1 1000}"})
	for i := range part {
		if whole[40+i][3:] != part[i] {
			t.Errorf("record %d: %s and %s", 40+i, whole[40+i], part[i])
		}
	}
	if slices.Equal(whole, generate(t, Template{Count: 50, Seed: 8, Value: "${text 3}:${int 1 1000}"})) {
		t.Error("the seed changes nothing")
	}
}

func TestRandomNumbersCoverTheirRangeEvenly(t *testing.T) {
	counts := map[string]int{}
	for _, pair := range generate(t, Template{Count: 16_000, Value: "${int 1 4}${int 1 4 #b}"}) {
		counts[pair]++
	}
	for pair, count := range counts {
		if len(counts) != 16 || count < 850 || count > 1150 {
			t.Fatalf("%s came %d times among %d pairs", pair, count, len(counts))
		}
	}
}

func TestBadTemplatesAreRefused(t *testing.T) {
	for template, want := range map[string]string{
		"${uid}":               `Did you mean "uuid"?`,
		"${}":                  "unknown placeholder",
		"${n":                  "no closing brace",
		"${n % 0}":             "${n % 10}",
		"${int 5 1}":           "${int 1 100}",
		"${decimal 1.0 2.00}":  "as many places",
		"${pick}":              "${pick red",
		"${text 99999999}":     "${text 8}",
		"${time yesterday 1s}": "${time 2024",
	} {
		_, err := Generate(Template{Count: 1, Value: template})
		if err == nil || !strings.Contains(err.Error()+problem.Of(err).Next, want) {
			t.Errorf("%s: got %v", template, err)
		}
	}
}

func FuzzGenerate(f *testing.F) {
	f.Add("${n % 3} ${int -9223372036854775808 9223372036854775807} ${decimal 0.0 1.0 #a} " +
		"${time 2024-05-01T00:00:00 1h} $${")
	f.Fuzz(func(t *testing.T, template string) {
		source, err := Generate(Template{Count: 2, Key: template, Value: template})
		if err != nil {
			return
		}
		all, _ := collect(source)
		for _, record := range all {
			if string(record.Key) != string(record.Value) {
				t.Fatalf("one template gave %q and %q", record.Key, record.Value)
			}
		}
	})
}
