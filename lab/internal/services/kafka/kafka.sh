# Starts a broker or ZooKeeper from the settings in /etc/kafka.
. /lab/jvm.sh
jars=(/opt/kafka/libs/*.jar)

start() {
  local role=$1 heap=$2
  shift 2
  if [[ $LAB_MODE == stock ]]; then
    # The flags of Kafka's own scripts.
    tuning=("-Xms$heap" -server -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:InitiatingHeapOccupancyPercent=35
      -XX:+ExplicitGCInvokesConcurrent -XX:MaxInlineLevel=15 -Dcom.sun.management.jmxremote)
  else
    tune kafka "$role"
  fi
  exec java "-Xmx$heap" "${tuning[@]}" -Djava.awt.headless=true -Djava.security.krb5.conf=/etc/kafka/krb5.conf \
    -Dlog4j.configuration=file:/etc/kafka/log4j.properties -Dlog4j2.configurationFile=/etc/kafka/log4j2.properties \
    -Dzookeeper.jmx.log4j.disable=true -cp "$(classpath)" "$@"
}

# The image holds a formatted folder, which spares each broker a run of the storage tool.
format() {
  [[ -d /data/log ]] && return
  rm -rf /data/new
  cp -r /opt/kafka/formatted /data/new
  sed -i -e "s/^node.id=.*/node.id=$1/" -e '/^directory.id=/d' /data/new/meta.properties
  mv /data/new /data/log
}

# A broker exits if ZooKeeper still holds the registration from before it was killed.
await_zookeeper() {
  local sessions
  until sessions=$({ exec 3<>/dev/tcp/zookeeper/2181 && echo dump >&3 && cat <&3; } 2>/dev/null) &&
    [[ $sessions == *Ephemerals* && $sessions$'\n' != *"/brokers/ids/$1"$'\n'* ]]; do
    ((SECONDS < 120)) || { echo "ERROR ZooKeeper is not ready for broker $1"; exit 1; }
    read -rt 0.05 <> <(:) || true
  done
}

case $1 in
broker)
  if [[ -d /opt/kafka/formatted ]]; then format "${HOSTNAME#kafka}"; else await_zookeeper "${HOSTNAME#kafka}"; fi
  sed "s/@HOST_PORT@/$LAB_HOST_PORT/" /etc/kafka/server.properties >/tmp/server.properties
  start broker 1g kafka.Kafka /tmp/server.properties
  ;;
zookeeper) start zookeeper 512m org.apache.zookeeper.server.ZooKeeperServerMain /etc/kafka/zookeeper.properties ;;
dump) dump kafka ;;
*) exec "$@" ;;
esac
