set -e
for service in jobmanager {{range .TaskmanagerIDs}}taskmanager{{.}} {{end}}sql-client; do
  cp -r {{.FlinkHome}} $service
  cp conf/flink.yaml $service/conf/{{.FlinkConfig}}
done
docker compose up --detach --wait
# Asking about a topic makes it.
docker exec {{.Project}}-tools-1 sh -c 'for topic in doubled orders; do kcat -F /conf/kcat.conf -m 60 -L -t $topic; done'
