package kafka

import (
	"fmt"
	"strings"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// clients makes the settings with which the lab's user reaches Kafka, from Flink and from the host.
type clients struct{ *model.Lab }

func (c clients) offers() model.Offers {
	var addresses []string
	for _, broker := range c.Spec.Brokers() {
		addresses = append(addresses, fmt.Sprint(broker, ":", clientPort))
	}
	bootstrap, security := strings.Join(addresses, ","), c.Spec.Security
	offers := model.Offers{
		Name:  model.KindKafka,
		Table: c.tableOptions(bootstrap),
		Values: map[string]string{
			"bootstrap": bootstrap, "protocol": security.Protocol, "mechanism": security.Mechanism,
			"user": security.User, "password": c.Password(),
		},
		Forms: map[string]string{
			"sql": "sql-client/secrets/kafka-options.sql", "properties": "secrets/client.properties",
			"kcat": "secrets/kcat.conf",
		},
		HostEnv: func() []model.Option {
			return []model.Option{
				{Key: "KAFKA_BOOTSTRAP_SERVERS", Value: c.HostBootstrap()},
				{Key: "KAFKA_CLIENT_PROPERTIES", Value: c.Dir.Path("secrets/client.properties")},
				{Key: "KCAT_CONFIG", Value: c.Dir.Path("secrets/kcat.conf")},
			}
		},
	}
	if security.SASL() {
		offers.Forms["jaas"] = "secrets/jaas.conf"
	}
	return offers
}

// passwordLogin is the user's JAAS entry, for Kafka classes that are shaded with prefix.
func (c clients) passwordLogin(prefix string) string {
	module := plainModule
	if c.Spec.Security.SCRAM() {
		module = scramModule
	}
	return jaas(prefix+module, "username", c.Spec.Security.User, "password", c.Password())
}

// HostLogin is the user's JAAS entry on the host, or empty without SASL.
func (c clients) HostLogin() string {
	switch security := c.Spec.Security; {
	case security.Kerberos():
		return keytabLogin(c.Dir.Path("secrets/user.keytab"), security.User+"@"+security.Realm)
	case security.Mechanism != "":
		return c.passwordLogin("")
	}
	return ""
}

func (c clients) tableOptions(bootstrap string) []model.Option {
	login := "" // Under Kerberos, Flink's own configuration logs in.
	if security := c.Spec.Security; security.Mechanism != "" && !security.Kerberos() {
		login = c.passwordLogin(c.shadingPrefix())
	}
	options := c.javaOptions(bootstrap, login, func(name string) string { return "/opt/flink/secrets/" + name })
	for i := range options {
		options[i].Key = "properties." + options[i].Key
	}
	return options
}

func (c clients) shadingPrefix() string {
	if c.Spec.Flink.Connector == spec.ConnectorSQL {
		return c.Flink.ShadedPrefix
	}
	return ""
}

// javaOptions lists a Java client's settings. PathOf tells where the client finds a store.
func (c clients) javaOptions(bootstrap, login string, pathOf func(name string) string) (options []model.Option) {
	security := c.Spec.Security
	addIf := func(needed bool, key, value string) {
		if needed {
			options = append(options, model.Option{Key: key, Value: value})
		}
	}
	addStoreIf := func(needed bool, kind string) {
		addIf(needed, "ssl."+kind+".type", "PKCS12")
		addIf(needed, "ssl."+kind+".location", pathOf(kind+".p12"))
		addIf(needed, "ssl."+kind+".password", c.Secrets.Store)
	}
	addIf(true, "bootstrap.servers", bootstrap)
	addIf(true, "security.protocol", security.Protocol)
	addIf(security.Mechanism != "", "sasl.mechanism", security.Mechanism)
	addIf(security.Kerberos(), "sasl.kerberos.service.name", security.ServiceName)
	addIf(login != "", "sasl.jaas.config", login)
	addStoreIf(security.TLS(), "truststore")
	addStoreIf(security.MutualTLS(), "keystore")
	return options
}

// stores returns the trust store and the key store that a client needs, by file name.
func (c clients) stores() map[string][]byte {
	stores := map[string][]byte{}
	if c.Spec.Security.TLS() {
		stores["truststore.p12"] = c.Secrets.Certificates.TrustStore
	}
	if c.Spec.Security.MutualTLS() {
		stores["keystore.p12"] = c.Secrets.Certificates.User.KeyStore
	}
	return stores
}

// addFiles adds the files that `lab connect` prints, and those that they name.
func (c clients) addFiles(f *model.Folder) {
	var properties []byte
	pathOf := func(name string) string { return c.Dir.Path("secrets/" + name) }
	for _, option := range c.javaOptions(c.HostBootstrap(), c.HostLogin(), pathOf) {
		properties = fmt.Appendf(properties, "%s=%s\n", option.Key, quote.Properties(option.Value))
	}
	f.Add("secrets/client.properties", workdir.Generated, properties)
	f.Add("secrets/kcat.conf", workdir.Generated, f.Template(files, "kcat.conf.tmpl", c))
	if c.HostLogin() != "" {
		f.Add("secrets/jaas.conf", workdir.Generated, f.Template(files, "jaas.conf.tmpl", c))
	}
	for name, content := range c.stores() {
		f.Add("secrets/"+name, workdir.Generated, content)
	}
	if c.Spec.Security.MutualTLS() {
		f.Add("secrets/user.pem", workdir.Generated, c.Secrets.Certificates.User.Certificate)
		f.Add("secrets/user.key", workdir.Generated, c.Secrets.Certificates.User.Key)
	}
}
