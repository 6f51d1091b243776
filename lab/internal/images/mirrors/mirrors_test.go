package mirrors

import (
	"encoding/xml"
	"testing"
)

func TestMavenGetsTheProxy(t *testing.T) {
	environment := map[string]string{"HTTPS_PROXY": "me:a%3C%26b@proxy.test:3128", "no_proxy": "localhost, .corp.test"}
	type proxy struct {
		Host     string `xml:"host"`
		Port     string `xml:"port"`
		Password string `xml:"password"`
		Direct   string `xml:"nonProxyHosts"`
	}
	var got struct {
		Proxies []proxy `xml:"proxies>proxy"`
	}
	err := xml.Unmarshal([]byte(mavenProxies(func(name string) string { return environment[name] })), &got)
	want := proxy{"proxy.test", "3128", "a<&b", "localhost|*.localhost|corp.test|*.corp.test"}
	if err != nil || len(got.Proxies) != 1 || got.Proxies[0] != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOnlyALoopbackMirrorGetsTheHostsNetwork(t *testing.T) {
	for text, want := range map[string]bool{
		"export https_proxy='http://me:pw@127.0.0.1:3128'\n": true,
		"export http_proxy='localhost:3128'\n":               true,
		"<url>http://localhost:8081/maven</url>":             true,
		"export no_proxy='localhost,127.0.0.1'\n":            false,
		"<url>https://mirror.test/maven</url>":               false,
	} {
		if got := (Settings{"file": text}).NeedHostNetwork(); got != want {
			t.Errorf("%q: %t", text, got)
		}
	}
}
