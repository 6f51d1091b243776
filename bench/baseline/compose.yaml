# The same stack as a lab, as one would write it by hand.
name: {{.Project}}

x-service: &service
  user: "{{.User}}"
  working_dir: /tmp

x-health: &health
  interval: 1s
  retries: 120

x-flink: &flink
  <<: *service
  image: {{.FlinkImage}}
  working_dir: /opt/flink
  entrypoint: [bash]

services:
  # Runs kcat, through docker exec{{if .Kerberos}}, beside the KDC{{end}}.
  tools:
    <<: *service
    image: {{.ToolsImage}}
    environment: [KRB5_CONFIG=/conf/krb5.conf, KRB5_KDC_PROFILE=/conf/kdc.conf, KRB5_CLIENT_KTNAME=/conf/flink.keytab]
    volumes: [./conf:/conf]
{{- if .Kerberos}}
    entrypoint: [bash, /conf/kdc.sh]
    healthcheck: {<<: *health, test: [CMD, kinit, -kt, /conf/flink.keytab, flink]}
{{- else}}
    entrypoint: [tail, -f, /dev/null]
{{- end}}
{{if .ZooKeeper}}
  zookeeper:
    <<: *service
    image: {{.KafkaImage}}
    entrypoint: [bash, /conf/kafka.sh, zookeeper]
    volumes: [./conf:/conf]
    healthcheck: {<<: *health, test: [CMD, bash, -c, "</dev/tcp/localhost/2181"]}
{{end}}
{{- range .BrokerIDs}}
  kafka{{.}}:
    <<: *service
    image: {{$.KafkaImage}}
    entrypoint: [bash, /conf/kafka.sh, "{{.}}"]
    volumes: [./conf:/conf]
    healthcheck: {<<: *health, test: [CMD, bash, -c, "</dev/tcp/localhost/9092"]}
    depends_on: { {{- if $.Kerberos}}tools: {condition: service_healthy}, {{end}}{{if $.ZooKeeper}}zookeeper: {condition: service_started}{{end -}} }
{{end}}
  jobmanager:
    <<: *flink
    command: [bin/jobmanager.sh, start-foreground]
    ports: ["127.0.0.1::8081"]
    volumes: [./jobmanager:/opt/flink, ./conf:/conf, ./conf/krb5.conf:/etc/krb5.conf]
    healthcheck: {<<: *health, test: [CMD, bash, -c, "</dev/tcp/localhost/8081"]}
{{- if .Kerberos}}
    depends_on: {tools: {condition: service_healthy}}
{{- end}}
{{range .TaskmanagerIDs}}
  taskmanager{{.}}:
    <<: *flink
    command: [bin/taskmanager.sh, start-foreground]
    volumes: [./taskmanager{{.}}:/opt/flink, ./conf:/conf, ./conf/krb5.conf:/etc/krb5.conf]
    # A taskmanager that comes before its jobmanager waits ten seconds to try again.
    depends_on: {jobmanager: {condition: service_healthy}}
{{end}}
  sql-client:
    <<: *flink
    entrypoint: [bash, bin/sql-client.sh]
    profiles: [client]
    volumes: [./sql-client:/opt/flink, ./conf:/conf]
