'properties.bootstrap.servers' = 'kafka1:9092',
'properties.security.protocol' = 'SASL_PLAINTEXT',
{{- if .Kerberos}}
'properties.sasl.mechanism' = 'GSSAPI',
'properties.sasl.kerberos.service.name' = 'kafka'
{{- else}}
'properties.sasl.mechanism' = 'PLAIN',
'properties.sasl.jaas.config' = 'org.apache.flink.kafka.shaded.org.apache.kafka.common.security.plain.PlainLoginModule required username="flink" password="{{.Password}}";'
{{- end}}
