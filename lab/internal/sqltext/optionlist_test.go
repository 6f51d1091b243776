package sqltext

import (
	"strings"
	"testing"
)

func TestMistypedOptionsAreHidden(t *testing.T) {
	for _, list := range []string{
		`‘password’=‘«ZZsmart»’`, `“licence” = “«ZZsmart»”, ‘format’=‘json’`, `'password' '«ZZnoequals»'`,
		`'password'='«ab»'«ZZunescaped»'«cd»', 'topic'='t'`, `'password', '«ZZcomma»'`, `'«ZZalone»'`,
		`'topic'='t' 'licence'='«ZZnocomma»'`, "${kafka},\n  'password'\n  '«ZZlines»'\n",
	} {
		marked := "CREATE TABLE x (id INT) COMMENT 'made with (care)' WITH ('connector'='jdbc', " + list + ") LIKE y"
		checkMarked(t, Mask, marked)
		statement := strings.NewReplacer("«", "", "»", "").Replace(marked)
		hidden := Hider{}.SQL(statement)
		checkMarked(t, func(string) string { return placeholder().ReplaceAllString(hidden, Masked) }, marked)
		_, secret, _ := strings.Cut(marked, "ZZ")
		secret, _, _ = strings.Cut(secret, "»")
		secrets := &Secrets{}
		secrets.Learn(ValuesInSQL(statement)...)
		if len("ZZ"+secret) >= minWord {
			checkMarked(t, secrets.Mask, `Encountered "«ZZ`+secret+`»" at line 1`)
		}
	}
}

func TestSoundStatementsStayAsTheyAre(t *testing.T) {
	for _, statement := range []string{
		"CREATE TABLE t (n INT) WITH (\n  ${kafka},\n  'topic' = 'a,b)',\n  'format' = 'csv'\n) AS SELECT f('a', 'b')",
		"WITH a AS (SELECT 'x') SELECT * FROM a /*+ OPTIONS('topic'='t') */ WHERE b IN ('c', 'd')",
		"ALTER TABLE t RESET ('a', 'b')", "SET 'parallelism.default' = '2'",
	} {
		if got := (Hider{}).SQL(statement); got != statement || Mask(statement) != statement {
			t.Errorf("%s became %s and %s", statement, got, Mask(statement))
		}
	}
}

func TestLoginsOfOtherToolsAreHidden(t *testing.T) {
	for _, marked := range []string{
		`<server><id>a</id><password>«s 3»</password><ns:token a="b">«<![CDATA[s<3]]>»</ns:token></server>`,
		"<name>fs.a.password</name>\n  <value>«s3»</value><name>rest.port</name><value>8081</value>",
		`dial «u:s@3»@tcp(h:3306)/x failed`,
		`curl -u «bob:s3» http://h, curl --user «'bob:s 3'» -su «a:b» x`,
		`sent Cookie: «sid=s3; b=s4» and failed, {"Set-Cookie":"«sid=s3»"}`,
	} {
		checkMarked(t, Mask, marked)
	}
}

func TestShortNumbersInDataStay(t *testing.T) {
	checkMarked(t, Mask, `{x'01'=1} https://shop.example/p?item=5&token=«5»&pin=«1234» 'url'='x://h?pin=«123»'`)
}
