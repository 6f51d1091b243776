package kafka

import (
	"strings"

	"flinklab/lab/internal/quote"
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
	options := []string{
		"useKeyTab", "true", "storeKey", "true", "doNotPrompt", "true", "keyTab", keytab, "principal", principal,
	}
	return jaas(kerberosModule, append(options, more...)...)
}
