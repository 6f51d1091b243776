{{with .JavaOptions}}env.java.opts.all: {{.}}
{{end -}}
jobmanager.rpc.address: jobmanager
jobmanager.bind-host: 0.0.0.0
jobmanager.memory.process.size: 1600m
taskmanager.bind-host: 0.0.0.0
taskmanager.memory.process.size: 1728m
taskmanager.numberOfTaskSlots: {{.Slots}}
rest.address: jobmanager
rest.bind-address: 0.0.0.0
{{- if .Kerberos}}
security.kerberos.login.keytab: /conf/flink.keytab
security.kerberos.login.principal: flink
security.kerberos.login.contexts: Client,KafkaClient
{{- end}}
