set -e
kdb5_util create -s -P {{.Password}}
kadmin.local -p root <<END
addprinc -randkey flink
ktadd -k /conf/flink.keytab flink
{{- range .BrokerIDs}}
addprinc -randkey kafka/kafka{{.}}
ktadd -k /conf/kafka.keytab kafka/kafka{{.}}
{{- end}}
END
exec krb5kdc -n
