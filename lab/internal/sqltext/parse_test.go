package sqltext

import (
	"maps"
	"reflect"
	"slices"
	"testing"
)

func TestKindAndKeyword(t *testing.T) {
	for _, c := range []struct {
		sql, keyword string
		kind         Kind
		startsJob    bool
	}{
		{"select*from t", "SELECT", Query, false},
		{"-- INSERT\n/* DROP */ WITH a AS (SELECT 1) SELECT * FROM a", "WITH", Query, false},
		{"(SELECT 1)", "", Query, false},
		{"EXECUTE SELECT 1", "EXECUTE", Query, false},
		{"SELECT 'never ends", "SELECT", Query, false},
		{"Insert into t values (1)", "INSERT", Insert, true},
		{"EXECUTE /* now */ INSERT INTO t VALUES (1)", "EXECUTE", Insert, true},
		{"EXECUTE STATEMENT SET BEGIN INSERT INTO t VALUES (1); END", "EXECUTE", Insert, true},
		{"CREATE TABLE t AS SELECT 1", "CREATE", Definition, true},
		{"CREATE VIEW v AS SELECT 1", "CREATE", Definition, false},
		{"SET'a'='b'", "SET", Definition, false},
		{"RESET", "RESET", Definition, false},
		{"SET -- all", "SET", Show, false},
		{"desc t", "DESC", Show, false},
		{"EXPLAIN INSERT INTO t VALUES (1)", "EXPLAIN", Show, false},
		{"SELECTED", "SELECTED", Other, false},
		{"`SELECT` 1", "", Other, false},
		{"STOP JOB 'a'", "STOP", Other, false},
		{"'", "", Other, false},
		{"", "", Other, false},
	} {
		got := Parse(c.sql)
		if got.Keyword != c.keyword || got.Kind != c.kind || got.StartsJob() != c.startsJob {
			t.Errorf("%s: got %+v", c.sql, got)
		}
	}
}

func nameOf(text string, parts ...string) Name {
	if parts == nil {
		parts = []string{text}
	}
	return Name{Text: text, Parts: parts}
}

func TestObjectOfADefinition(t *testing.T) {
	for sql, want := range map[string]Object{
		"create table t(a INT)":                       {"TABLE", "", nameOf("t")},
		"CREATE TEMPORARY TABLE IF NOT EXISTS `a b`":  {"TABLE", "TEMPORARY", nameOf("`a b`", "a b")},
		"CREATE OR REPLACE TABLE c.`d.e`.`f``g` AS x": {"TABLE", "", nameOf("c.`d.e`.`f``g`", "c", "d.e", "f`g")},
		"REPLACE TABLE /* old */ Bücher$1 AS x":       {"TABLE", "", nameOf("Bücher$1")},
		"CREATE TEMPORARY SYSTEM FUNCTION f AS 'a.B'": {"FUNCTION", "TEMPORARY SYSTEM", nameOf("f")},
		"DROP VIEW IF EXISTS d . v":                   {"VIEW", "", nameOf("d . v", "d", "v")},
		"ALTER TABLE `if` RENAME TO b":                {"TABLE", "", nameOf("`if`", "if")},
		"USE CATALOG hive":                            {"CATALOG", "", nameOf("hive")},
		"ADD JAR '/a.jar'":                            {Type: "JAR"},
		"USE catalogue":                               {},
		"SHOW CREATE TABLE t":                         {},
	} {
		if got := Parse(sql).Object; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
}

func TestClausesOfADefinition(t *testing.T) {
	ab := Options{{"a", "b"}}
	for _, c := range []struct {
		sql      string
		options  Options
		like     string
		asSelect bool
	}{
		{"CREATE TABLE t (x AS (y LIKE z), w TIMESTAMP WITH LOCAL TIME ZONE) WITH ('a' = 'b')", ab, "", false},
		{"CREATE TABLE t COMMENT 'LIKE u) AS x' with(${kafka}, -- 'c' = 'd',\n'a'/**/='b')", ab, "", false},
		{"CREATE TABLE t WITH ('a' = 'it''s )', 'c' = '')", Options{{"a", "it's )"}, {"c", ""}}, "", false},
		{"CREATE TABLE t WITH ('a' = 'b') like d.`u` (EXCLUDING ALL)", ab, "d.`u`", false},
		{"CREATE TABLE t LIKE u", nil, "u", false},
		{"CREATE TABLE t WITH ('a' = 'b')AS(SELECT * FROM u /*+ OPTIONS('c' = 'd') */)", ab, "", true},
		{"REPLACE TABLE t AS SELECT * FROM u WHERE x LIKE y", nil, "", true},
		{"CREATE VIEW v AS SELECT * FROM u WHERE x LIKE y", nil, "", false},
		{"ALTER TABLE t SET ('a' = 'b')", ab, "", false},
		{"ALTER TABLE t ADD x AS y + 1", nil, "", false},
		{"SET 'a' = 'b'", ab, "", false},
	} {
		got := Parse(c.sql)
		if !slices.Equal(got.Options, c.options) || got.Like.Text != c.like || got.AsSelect != c.asSelect {
			t.Errorf("%s: got %+v", c.sql, got)
		}
	}
}

func TestTargets(t *testing.T) {
	a := Target{Table: nameOf("a")}
	for sql, want := range map[string][]Target{
		"insert into a(x) SELECT 'INSERT INTO b' -- INSERT INTO c": {a},
		"INSERT INTO a SELECT * FROM b /*+ OPTIONS('k' = 'v') */":  {a},
		"INSERT INTO a /* OPTIONS('k' = 'v') */ VALUES (1)":        {a},
		"COMPILE AND EXECUTE PLAN 'p' FOR INSERT INTO a TABLE b":   {a},
		"EXPLAIN INSERT INTO a VALUES (1)":                         nil,
		"INSERT OVERWRITE a/*+ OTHER('x' = 'y'), OPTIONS('k' = '*/', path = 'p') */ VALUES (1)": {
			{Table: nameOf("a"), Overwrite: true, Options: Options{{"k", "*/"}, {"path", "p"}}},
		},
		"EXECUTE STATEMENT SET BEGIN INSERT INTO a VALUES (1); INSERT OVERWRITE TABLE d.`b` VALUES (1); END": {
			a, {Table: nameOf("d.`b`", "d", "b"), Overwrite: true},
		},
	} {
		if got := Parse(sql).Targets; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", sql, got, want)
		}
	}
}

func TestNamesOfOneTableHaveOneKey(t *testing.T) {
	name := func(text string) Name { return Parse("DROP TABLE " + text).Object.Name }
	for text, same := range map[string]bool{
		"`t`": true, "default_database.t": true, "`default_catalog`.default_database.t": true,
		"T": false, "d.t": false, "c.default_database.t": false, "`default_database.t`": false,
	} {
		if got := name(text).Key() == name("t").Key(); got != same {
			t.Errorf("%s is the table t: got %t", text, got)
		}
	}
	if got := name("c.d.`a.b`").Base(); got != "a.b" {
		t.Errorf("the base is %q", got)
	}
}

func TestAllOptions(t *testing.T) {
	for sql, want := range map[string][]string{
		"CREATE TABLE t WITH ('k' = 'a') AS SELECT * FROM u /*+ OPTIONS('K'='b') */": {"a", "b"},
		"ALTER TABLE t SET ('k' = 'a''b')":                                           {"a'b"},
		"SELECT 'WITH (''k'' = ''a'')' WHERE ('k' = 'b') -- WITH ('k' = 'c')":        nil,
		"WITH ('k' = 'user:12'34@host')":                                             nil,
		"WITH ('k' = 'user:12' ')":                                                   nil,
	} {
		if got := AllOptions(sql).Values("k"); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
	if got, _ := AllOptions("WITH ('k' = 'a', 'k' = 'b')").Get("k"); got != "b" {
		t.Errorf("of two values, got %q", got)
	}
}

func TestShownOptions(t *testing.T) {
	got := ShownOptions("CREATE TABLE `t` (\n  `x` AS 'a' = 'b'\n) COMMENT 'it's'\nWITH (\n" +
		"  'old' = 'it's',\n  'new' = 'it''s',\n  'empty' = '',\n  'last' = 'a,'\n)\n")
	if want := map[string]string{"old": "it's", "new": "it's", "empty": "", "last": "a,"}; !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWithoutExecute(t *testing.T) {
	for sql, want := range map[string]string{
		"execute /* x */\nINSERT INTO t": "INSERT INTO t", "INSERT INTO t": "INSERT INTO t", "EXECUTE": "EXECUTE",
	} {
		if got := WithoutExecute(sql); got != want {
			t.Errorf("%s: got %q", sql, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("CREATE TABLE a.`b` (c INT) WITH ('d' = 'e''f') LIKE g")
	f.Add("EXECUTE INSERT OVERWRITE a /*+ OPTIONS('b' = 'c') */ VALUES ('")
	f.Fuzz(func(_ *testing.T, sql string) {
		for end := range len(sql) + 1 {
			Parse(sql[:end])
			AllOptions(sql[:end])
			WithoutExecute(sql[:end])
		}
	})
}
