package sqltext

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/quote"
	_ "flinklab/lab/internal/seeded"
)

func TestSplit(t *testing.T) {
	for script, want := range map[string][]Statement{
		"":                                           nil,
		" ;; -- it's; nothing\n/* ; */":              nil,
		"SELECT 1;\r\n\r\nSELECT 2":                  {{"SELECT 1", 1}, {"SELECT 2", 3}},
		"-- a\nSELECT ';''' -- b;\n;":                {{"SELECT ';'''", 2}},
		"SELECT `a;``b`, '\\'; SELECT '中\n;'":        {{"SELECT `a;``b`, '\\'", 1}, {"SELECT '中\n;'", 1}},
		"SELECT /* ; */ 1 /**/":                      {{"SELECT /* ; */ 1", 1}},
		"SELECT * FROM t /*+ OPTIONS('a'=';*/') */;": {{"SELECT * FROM t /*+ OPTIONS('a'=';*/') */", 1}},
		"execute statement set begin\nINSERT CASE 1 END; INSERT b;\nend;\nSET": {
			{"execute statement set begin\nINSERT CASE 1 END; INSERT b;\nend", 1}, {"SET", 4}},
		"\nBEGIN STATEMENT SET;\nINSERT a;\nEND":     {{"EXECUTE STATEMENT SET BEGIN\nINSERT a;\nEND", 2}},
		"BEGIN STATEMENT SET;INSERT a;END;":          {{"EXECUTE STATEMENT SET BEGIN INSERT a;END", 1}},
		"EXPLAIN STATEMENT SET BEGIN INSERT a; END;": {{"EXPLAIN STATEMENT SET BEGIN INSERT a; END", 1}},
	} {
		if got, err := Split(script); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %+v, %v", script, got, err)
		}
	}
}

func TestSplitNamesTheLineOfWhatNeverEnds(t *testing.T) {
	for script, want := range map[string]string{
		"SELECT 1;\nSELECT 'it''s;\n\n":              "line 2: this string never ends",
		"BEGIN STATEMENT SET":                        "line 1: this statement set has no END",
		"SELECT `a":                                  "line 1: this quoted name never ends",
		"\n\n/*/ SELECT 1":                           "line 3: this comment never ends",
		"SET;\nEXECUTE STATEMENT SET BEGIN\nINSERT;": "line 2: this statement set has no END",
	} {
		if _, err := Split(script); err == nil || err.Error() != want || problem.Of(err).Kind != problem.BadInput {
			t.Errorf("%q: got %v", script, err)
		}
	}
}

func TestSplitGivesBackTheStatementsOfAnyScript(t *testing.T) {
	noise := rapid.Custom(func(t *rapid.T) string {
		parts := []string{";", "'", "`", `"`, `\`, "--", "/* ", " END ", "${x}", "中"}
		return strings.Join(rapid.SliceOf(rapid.SampledFrom(parts)).Draw(t, "noise"), "")
	})
	gap := rapid.Custom(func(t *rapid.T) string {
		text := noise.Draw(t, "comment")
		gaps := []string{" ", "\n", "\r\n\t", " --" + text + "\n", "/* " + text + "\n*/"}
		return rapid.SampledFrom(gaps).Draw(t, "gap")
	})
	insert := rapid.Custom(func(t *rapid.T) string {
		text := noise.Draw(t, "text")
		value := rapid.SampledFrom([]string{
			quote.SQL(text), "`" + strings.ReplaceAll(text, "`", "``") + "`", "CASE 1 END",
			"t /*+ OPTIONS(" + quote.SQL(text) + ") */",
		}).Draw(t, "value")
		return "INSERT" + gap.Draw(t, "gap") + value
	})
	set := rapid.Custom(func(t *rapid.T) string {
		inserts := strings.Join(rapid.SliceOfN(insert, 1, 3).Draw(t, "inserts"), ";")
		return "EXECUTE STATEMENT" + gap.Draw(t, "gap") + "set BEGIN " + inserts + ";" + gap.Draw(t, "gap") + "End"
	})
	rapid.Check(t, func(t *rapid.T) {
		var script string
		var want []Statement
		texts := rapid.SliceOf(rapid.OneOf(insert, set)).Draw(t, "statements")
		for i, text := range texts {
			script += gap.Draw(t, "before")
			want = append(want, Statement{text, 1 + strings.Count(script, "\n")})
			script += text + gap.Draw(t, "after")
			if i < len(texts)-1 || rapid.Bool().Draw(t, "final semicolon") {
				script += ";"
			}
		}
		if got, err := Split(script); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q: got %+v, %v", script, got, err)
		}
	})
}

func TestExpand(t *testing.T) {
	values := map[string]string{"kafka": "'a' = '${kafka}'"}
	got, err := Expand("WITH (${kafka}, 'b' = '${x}') /*+ ${kafka} */ `${x}` $1 ${ -- ${x}", values)
	want := "WITH ('a' = '${kafka}', 'b' = '${x}') /*+ 'a' = '${kafka}' */ `${x}` $1 ${ -- ${x}"
	if got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	got, _ = Expand("(\n  'a', ${b}\n)", map[string]string{"b": "'b',\n'c\nd'"})
	if want := "(\n  'a', 'b',\n  'c\nd'\n)"; got != want {
		t.Errorf("got %q", got)
	}
	_, err = Expand("\n${kafak}", values)
	const message = `line 2: unknown placeholder "kafak"`
	if err == nil || err.Error() != message || problem.Of(err).Next != `Did you mean "kafka"?` {
		t.Errorf("got %v", err)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("SELECT ';' -- x\n; BEGIN STATEMENT SET; INSERT `a` /*+ b */; END; /* c */ ${d}")
	f.Fuzz(func(t *testing.T, script string) {
		_, _ = Expand(script, map[string]string{"d": "e"})
		statements, _ := Split(script)
		for _, statement := range statements {
			again, err := Split(statement.Text + ";")
			if err != nil || len(again) != 1 || again[0].Text != statement.Text {
				t.Fatalf("%q splits again into %+v, %v", statement.Text, again, err)
			}
		}
	})
}
