package sqltext

import "testing"

func TestMaskDatabaseSQL(t *testing.T) {
	for script, want := range map[string]string{
		"CREATE USER a PASSWORD 'abc'; INSERT INTO t VALUES ('x')": "CREATE USER a PASSWORD '******'; " +
			"INSERT INTO t VALUES ('x')",
		"ALTER USER a IDENTIFIED BY abc":       "ALTER USER a IDENTIFIED BY ******",
		"CREATE USER a PASSWORD $$abc$$":       "",
		`CREATE USER a PASSWORD E'a\'bc'; --'`: "",
	} {
		if got, err := MaskDatabaseSQL(script); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v", script, got, err)
		}
	}
}
