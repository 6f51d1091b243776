package mirrors

import (
	"cmp"
	"fmt"
	"html"
	"net/url"
	"strings"
)

// mavenProxies turns the usual proxy variables, which Maven ignores, into a settings file.
func mavenProxies(getenv func(string) string) string {
	var direct []string
	for host := range strings.SplitSeq(proxyVariable(getenv, "no_proxy"), ",") {
		if host = strings.TrimLeft(host, " *."); host != "" {
			direct = append(direct, host, "*."+host)
		}
	}
	var proxies strings.Builder
	for _, protocol := range []string{"https", "http"} {
		address := proxyVariable(getenv, protocol+"_proxy")
		if !strings.Contains(address, "://") {
			address = "http://" + address
		}
		proxy, err := url.Parse(address)
		if err != nil || proxy.Host == "" {
			continue
		}
		password, _ := proxy.User.Password()
		proxies.WriteString("<proxy>" + element("id", "lab-"+protocol) + element("protocol", protocol) +
			element("host", proxy.Hostname()) + element("port", cmp.Or(proxy.Port(), "80")) +
			element("username", proxy.User.Username()) + element("password", password) +
			element("nonProxyHosts", strings.Join(direct, "|")) + "</proxy>")
	}
	return "<settings><proxies>" + proxies.String() + "</proxies></settings>"
}

func element(name, text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("<%s>%s</%[1]s>", name, html.EscapeString(text))
}

// proxyVariable reads a variable by its lower-case name, or else by its upper-case name.
func proxyVariable(getenv func(string) string, name string) string {
	return cmp.Or(getenv(name), getenv(strings.ToUpper(name)))
}
