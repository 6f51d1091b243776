package records

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWhatCountsAsTheSameValue(t *testing.T) {
	deep := strings.Repeat("[", 9000) + strings.Repeat("]", 9000)
	for _, c := range []struct {
		format, ignore, a, b string
		same                 bool
	}{
		{JSON, "", `{"a":1,"b":{"c":[],"d":{}}}`, ` { "b": {"d": { }, "c": [ ]}, "a": 1 }`, true},
		{JSON, "", `["中/\n😀"]`, `["\u4E2D\/\u000a\ud83d\ude00"]`, true},
		{JSON, "", `[100, 0.5, 0]`, `[1E+2, 0.50, -0.0]`, true},
		{JSON, "", `9007199254740993`, `9007199254740992`, false},
		{JSON, "", `0.10000000000000000001`, `0.1`, false},
		{JSON, "", `1e999999999999`, `1e999999999998`, false},
		{JSON, "", `"\ud800"`, `"\ud801"`, false},
		{JSON, "", `[1,2]`, `[2,1]`, false},
		{JSON, "", `{"a":1}`, `{"a":"1"}`, false},
		{JSON, "", `{"a":null}`, `{}`, false},
		{JSON, "", `{"a":1,"a":2}`, `{"a":2}`, false},
		{JSON, "", `{"a":1,"a":2}`, `{"a":2,"a":1}`, false},
		{JSON, "", `{broken`, `{broken`, true},
		{JSON, "", `{broken`, `{ broken`, false},
		{JSON, "", deep, deep, true},
		{JSON, "at", `{"id":1,"at":2}`, `{"id":1}`, true},
		{JSON, "at", `{"x":{"at":1}}`, `{"x":{"at":2}}`, false},
		{JSON, "", "\"\xff\"", "\"\xfe\"", false},
		{JSON, "", "{\"a\":\"\xff\"}", "{\"a\": \"\xff\"}", true},
		{JSON, "", `{"a":1} x`, `{"a":1}`, false},
		{JSON, "", `{"a":1}{"a":1}`, `{"a":1}`, false},
		{JSON, "at", `{"id":1,"at":2}`, `{"id":1,"at":[2,]}`, false},
		{JSON, "x.at", `{"x":[{"at":1,"b":1}]}`, `{"x":[{"b":1,"at":2}]}`, true},
		{CSV, "", `a,"b c",""`, `"a",b c,`, true},
		{CSV, "", `"a,b"`, `a,b`, false},
		{CSV, "", `a,b`, `a,b,`, false},
		{CSV, "", `007`, `7`, false},
		{CSV, "2", `a,"x,""y",c`, `a,z,c`, true},
		{Text, "", `{"a":1}`, `{"a": 1}`, false},
		{"", "", `{"a":1}`, `{"a": 1}`, true},
		{"", "", `1.0`, `1`, false},
	} {
		rules := Rules{Format: c.format, Ignore: strings.Fields(c.ignore)}
		if same := compare(t, rules, Layout{}, []string{c.a}, []string{c.b}).Matched(); same != c.same {
			t.Errorf("%s: %.80s and %.80s: same is %v", c.format, c.a, c.b, same)
		}
	}
}

func TestNumbersAreTheSameExactlyWhenTheirValuesAre(t *testing.T) {
	number := rapid.StringMatching(`-?(0|[19]0{0,2}|10{39,42})(\.[01]{1,2}|\.0{39,42}1)?([eE][+-]?([012]|4[012]))?`)
	rapid.Check(t, func(t *rapid.T) {
		byValue := map[string]string{}
		for _, text := range rapid.SliceOfN(number, 200, 200).Draw(t, "numbers") {
			normal := string(normalNumber(nil, []byte(text)))
			before, _ := new(big.Rat).SetString(text)
			after, _ := new(big.Rat).SetString(normal)
			if other, seen := byValue[before.String()]; before.Cmp(after) != 0 || seen && other != normal {
				t.Fatalf("%s became %s, and the same number %q", text, normal, other)
			}
			byValue[before.String()] = normal
		}
	})
}

func TestCSVIsReadAsTheStandardLibraryWritesIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.StringOf(rapid.SampledFrom([]rune("a,\"\\ \n中"))), 1, 5).Draw(t, "columns")
		var row bytes.Buffer
		if err := csv.NewWriter(&row).WriteAll([][]string{want}); err != nil {
			t.Fatal(err)
		}
		normal, _ := csvForm{}.normalize(nil, bytes.TrimSuffix(row.Bytes(), []byte("\n")))
		var got []string
		if err := json.Unmarshal(normal, &got); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q was read as %s: %v", row.String(), normal, err)
		}
	})
}

func FuzzNormalize(f *testing.F) {
	f.Add([]byte(`{"b":[1.50,-0,1e3,"\u00e9\ud83d\ude00\"",true],"a":{"c":null}}`))
	f.Add([]byte(`a,"b""c",`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if normal, ok := (csvForm{}).normalize(nil, data); ok && len(csvForm{}.fields(normal)) == 0 {
			t.Fatalf("%q has no columns", data)
		}
		form := &jsonForm{}
		normal, ok := form.normalize(nil, data)
		if ok != json.Valid(data) {
			t.Fatalf("%q: valid is %v, and encoding/json disagrees", data, ok)
		}
		if !ok {
			return
		}
		form.fields(normal)
		if again, ok := form.normalize(nil, normal); !ok || !bytes.Equal(again, normal) {
			t.Fatalf("%s became %s and then %s", data, normal, again)
		}
		// Of a repeated name the standard library keeps the last, so objects may differ.
		var before, after any
		if !bytes.Contains(data, []byte("{")) && json.Unmarshal(data, &before) == nil {
			if err := json.Unmarshal(normal, &after); err != nil || !reflect.DeepEqual(before, after) {
				t.Fatal(fmt.Sprint(before), "became", fmt.Sprint(after), err)
			}
		}
	})
}
