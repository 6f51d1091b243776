package render

import (
	"fmt"
	"strings"

	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

const (
	plainModule    = "org.apache.kafka.common.security.plain.PlainLoginModule"
	scramModule    = "org.apache.kafka.common.security.scram.ScramLoginModule"
	kerberosModule = "com.sun.security.auth.module.Krb5LoginModule"
)

// jaas returns a login entry from its module and pairs of option and value.
func jaas(module string, options ...string) string {
	var entry strings.Builder
	entry.WriteString(module + " required")
	for i := 0; i < len(options); i += 2 {
		entry.WriteString(" " + options[i] + "=" + quote.JAAS(options[i+1]))
	}
	return entry.String() + ";"
}

func keytabLogin(keytab, principal string, more ...string) string {
	options := []string{"useKeyTab", "true", "storeKey", "true", "doNotPrompt", "true", "keyTab", keytab, "principal", principal}
	return jaas(kerberosModule, append(options, more...)...)
}

// passwordLogin is the user's JAAS entry, for Kafka classes that are shaded with prefix.
func (l Lab) passwordLogin(prefix string) string {
	module := plainModule
	if l.Spec.Security.SCRAM() {
		module = scramModule
	}
	return jaas(prefix+module, "username", l.Spec.Security.User, "password", l.Password())
}

// HostLogin is the user's JAAS entry on the host, or empty without SASL.
func (l Lab) HostLogin() string {
	switch security := l.Spec.Security; {
	case security.Kerberos():
		return keytabLogin(l.Dir.Path("secrets/user.keytab"), security.User+"@"+security.Realm)
	case security.Mechanism != "":
		return l.passwordLogin("")
	}
	return ""
}

// TableOptions is what a table needs to reach the lab's Kafka, as SQL with gap after each comma.
func (l Lab) TableOptions(gap string) string {
	login := "" // Under Kerberos, Flink's own configuration logs in.
	if security := l.Spec.Security; security.Mechanism != "" && !security.Kerberos() {
		login = l.passwordLogin(l.shadingPrefix())
	}
	bootstrap := l.bootstrap(func(broker string) string { return fmt.Sprint(broker, ":", clientPort) })
	var lines []string
	for _, option := range l.javaOptions(bootstrap, login, func(name string) string { return "/opt/flink/secrets/" + name }) {
		lines = append(lines, quote.SQL("properties."+option[0])+" = "+quote.SQL(option[1]))
	}
	return strings.Join(lines, ","+gap)
}

func (l Lab) shadingPrefix() string {
	if l.Spec.Flink.Connector == spec.ConnectorSQL {
		return l.Flink.ShadedPrefix
	}
	return ""
}

// javaOptions lists a Java client's settings as key and value. Secret locates a store.
func (l Lab) javaOptions(bootstrap, login string, secret func(name string) string) [][2]string {
	security := l.Spec.Security
	options := [][2]string{{"bootstrap.servers", bootstrap}, {"security.protocol", security.Protocol}}
	addIf := func(needed bool, key, value string) {
		if needed {
			options = append(options, [2]string{key, value})
		}
	}
	addIf(security.Mechanism != "", "sasl.mechanism", security.Mechanism)
	addIf(security.Kerberos(), "sasl.kerberos.service.name", security.ServiceName)
	addIf(login != "", "sasl.jaas.config", login)
	for _, store := range l.clientStores() {
		addIf(true, "ssl."+store.kind+".type", "PKCS12")
		addIf(true, "ssl."+store.kind+".location", secret(store.kind+".p12"))
		addIf(true, "ssl."+store.kind+".password", l.Secrets.Store)
	}
	return options
}

type store struct {
	kind    string
	content []byte
}

func (l Lab) clientStores() (stores []store) {
	if l.Spec.Security.TLS() {
		stores = append(stores, store{"truststore", l.Secrets.Certificates.TrustStore})
	}
	if l.Spec.Security.MutualTLS() {
		stores = append(stores, store{"keystore", l.Secrets.Certificates.User.KeyStore})
	}
	return stores
}

// addClientSettings adds the files that `lab connect` prints, and those that they name.
func (f *folder) addClientSettings() {
	var properties []byte
	for _, option := range f.javaOptions(f.HostBootstrap(), f.HostLogin(), func(name string) string { return f.Dir.Path("secrets/" + name) }) {
		properties = fmt.Appendf(properties, "%s=%s\n", option[0], quote.Properties(option[1]))
	}
	f.add("secrets/client.properties", workdir.Generated, properties)
	f.add("secrets/kcat.conf", workdir.Generated, f.expand("clients/kcat.conf.tmpl", f.Lab))
	f.add("secrets/env.sh", workdir.Generated, f.expand("clients/env.sh.tmpl", f.Lab))
	f.add(CurlFile, workdir.Generated, f.expand("clients/flink.curl.tmpl", f.Lab))
	f.add(LoginFile, workdir.Generated, f.expand("clients/flink.html.tmpl", f.Lab))
	if f.HostLogin() != "" {
		f.add("secrets/jaas.conf", workdir.Generated, f.expand("clients/jaas.conf.tmpl", f.Lab))
	}
	for _, store := range f.clientStores() {
		f.add("secrets/"+store.kind+".p12", workdir.Generated, store.content)
	}
	if f.Spec.Security.TLS() {
		f.add("secrets/ca.pem", workdir.Generated, f.Secrets.Certificates.Authority)
	}
	if f.Spec.Security.MutualTLS() {
		f.add("secrets/user.pem", workdir.Generated, f.Secrets.Certificates.User.Certificate)
		f.add("secrets/user.key", workdir.Generated, f.Secrets.Certificates.User.Key)
	}
}
