package optionfile

import "testing"

func TestChange(t *testing.T) {
	for _, c := range []struct{ file, config, key, value, want string }{
		{"config.yaml", "a: 1\na.b: 2\n", "a", "3", "a: 3\na.b: 2\n"},
		{"config.yaml", "a: 1\r\n", "b", "1.20", "a: 1\nb: \"1.20\"\n"},
		{"config.yaml", "a: 1\n", "a", "x: #y\nz", "a: \"x: #y\\nz\"\n"},
		{"config.yaml", "a: 1\nb: 2\na: 3\n", "a", "", "b: 2\n"},
		{"flink-conf.yaml", "a: 1\n", "a", "10 s", "a: 10 s\n"},
		{"server.properties", "a = 1\n", "a", `c:\x`, "a=c:\\\\x\n"},
	} {
		changes := map[string]*string{c.key: nil}
		if c.value != "" {
			changes[c.key] = &c.value
		}
		if got, err := Change(c.file, []byte(c.config), changes); err != nil || string(got) != c.want {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
	if _, err := Change("flink-conf.yaml", nil, Set(map[string]string{"a": "x#y"})); err == nil {
		t.Error("a value that Flink would cut short was accepted")
	}
}
