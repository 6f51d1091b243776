package sqltext

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"flinklab/lab/internal/quote"
)

func TestALearntValueIsHiddenInEveryForm(t *testing.T) {
	first := &Secrets{Public: func(text string) bool { return text == "password" }}
	long := strings.Repeat("0123456789abcdef", 4)
	prints := first.Learn(ValuesInSQL(`CREATE TABLE t (n INT) WITH ('topic' = 'orders_2024', -- was k3yk3yk3y
		'a' = 'it''s "Mine"/1', 'b' = 'line one
		line two', 'c' = 'client:hunter2', 'd' = 'kafka', 'e' = 'password',
		'url' = 'x://u:p%40ssword@h', 'f' = '` + long + `-end')`)...)
	second := &Secrets{}
	second.Add(prints...)
	for _, secrets := range []*Secrets{first, second} {
		for _, marked := range []string{
			`bad value «it's "Mine"/1», «it''s "Mine"/1», «it's \"Mine\"/1», ` +
				`«IT'S "MINE"/1» or «it%27s+%22Mine%22%2F1»`,
			"«line two» and «line one» and «k3yk3yk3y»",
			"«hunter2», «p@ssword» and «Y2xpZW50Omh1bnRlcjI»",
			"cut: «" + long + "»-e...",
			"kafka says of orders_2024: Invalid username or password",
		} {
			checkMarked(t, secrets.Mask, marked)
		}
	}
}

func TestArgumentsAreOptions(t *testing.T) {
	got := ValuesInArguments([]string{
		"--input", "orders", "--licence", "one", "--pin=two", "-Dcode=three", "--verbose", "--url", "x://a:b@h",
		"plain", "k3yk3yk3y", "--options", "'topic' = 't', 'x' = 'four'",
	})
	if want := []string{"one", "two", "three", "a:b", "k3yk3yk3y", "four"}; !slices.Equal(slices.Compact(got), want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRecordsHoldNoOptions(t *testing.T) {
	checkMarked(t, new(Secrets).MaskData,
		`{"a.b.c": "x", "q": "'a'='b' a-b=c", "page": "https://«u:p»@h/?q=1", "password": "«s3»"}`)
}

func TestAHiddenStatementComesBackWithItsValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := "Z" + rapid.StringOf(rapid.SampledFrom([]rune("Z$\"'\\;#-/*@ ="))).Draw(t, "value")
		jaas := "a.PlainLoginModule required password=" + quote.JAAS(value) + ";"
		statement := "CREATE TABLE t (n INT) WITH ('x' = " + quote.SQL(value) + ", 'properties.sasl.jaas.config' = " +
			quote.SQL(jaas) + ", ${kafka})"
		hidden := Hider{}.SQL(statement)
		names := slices.Compact(Placeholders(hidden))
		stable := Hider{}.SQL(hidden) == hidden && Mask(hidden) == hidden
		if strings.Contains(hidden, "Z") || len(names) != 2 || !stable {
			t.Fatalf("%s became %s", statement, hidden)
		}
		for _, name := range names {
			defer setenv(name, value)()
		}
		if filled, err := FillSQL(hidden); err != nil || filled != statement {
			t.Fatalf("got %s, %v\nwant %s", filled, err, statement)
		}
	})
}

func setenv(name, value string) (unset func()) {
	_ = os.Setenv(name, value)
	return func() { _ = os.Unsetenv(name) }
}

func TestHidingKeepsCodeAndDropsComments(t *testing.T) {
	secrets := &Secrets{}
	secrets.Learn("customers")
	const query = "SELECT a/* s3 */FROM customers /*+ X */ -- s3\nWHERE a.token=b.token AND c = '--'"
	got := Hider{Secrets: secrets}.SQL(query)
	if want := "SELECT a FROM customers /*+ X */\nWHERE a.token=b.token AND c = '--'"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestOnlyVariablesMeantForLabAreRead(t *testing.T) {
	t.Setenv("OTHER", "private")
	t.Setenv("LAB_SECRET_SET", "${LAB_SECRET_A}")
	got, err := FillSQL("SELECT '${OTHER}', '$OTHER', '${LAB_SECRET_SET}' -- ${LAB_SECRET_A}")
	if want := "SELECT '${OTHER}', '$OTHER', '${LAB_SECRET_A}' -- ${LAB_SECRET_A}"; got != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	_, err = FillSQL("SELECT\n'${LAB_SECRET_A}', '${LAB_SECRET_B}', '${LAB_SECRET_A}'")
	if err == nil || err.Error() != "line 2: no value is set for LAB_SECRET_A, LAB_SECRET_B" {
		t.Errorf("got %v", err)
	}
}
