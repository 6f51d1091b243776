set -e
for service in jobmanager {{range .TaskmanagerIDs}}taskmanager{{.}} {{end}}sql-client; do
  cp -r {{.FlinkHome}} $service
  cp conf/flink.yaml $service/conf/{{.FlinkConfig}}
done
docker compose up --detach --wait
