# The released jars come without Kafka's scripts, so these are the flags that those would pass.
set -e
flags=(-Djava.awt.headless=true -Djava.security.krb5.conf=/conf/krb5.conf -Dzookeeper.jmx.log4j.disable=true
  -Dlog4j.configuration=file:/conf/log4j.properties -Dlog4j2.configurationFile=/conf/log4j2.properties
  -server -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:InitiatingHeapOccupancyPercent=35
  -XX:+ExplicitGCInvokesConcurrent -XX:MaxInlineLevel=15 -Dcom.sun.management.jmxremote -cp '/opt/kafka/libs/*')

if [[ $1 == zookeeper ]]; then
  exec java -Xms512M -Xmx512M "${flags[@]}" org.apache.zookeeper.server.ZooKeeperServerMain 2181 /tmp/zookeeper
fi
sed "s/@ID@/$1/g" /conf/server.properties >server.properties
{{- if not .ZooKeeper}}
java -Xmx256M "${flags[@]}" kafka.tools.StorageTool format -t YmFzZWxpbmUtY2x1c3Rlcg -c server.properties
{{- end}}
exec java -Xms1G -Xmx1G "${flags[@]}" kafka.Kafka server.properties
