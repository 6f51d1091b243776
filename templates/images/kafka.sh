#!/bin/bash
# Installs a broker from the jars in /recipe/libs. $1 is kraft or zookeeper.
set -euo pipefail
mkdir -p /opt/kafka
cp -R /recipe/libs /opt/kafka/libs

# Formatting takes a JVM most of a second, so each lab starts from a copy of this folder.
if [[ $1 == kraft ]]; then
  cat >/tmp/format.properties <<'PROPERTIES'
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@localhost:9093
controller.listener.names=CONTROLLER
listeners=PLAINTEXT://localhost:9092,CONTROLLER://localhost:9093
log.dirs=/opt/kafka/formatted
PROPERTIES
  java -XX:TieredStopAtLevel=1 -XX:-UsePerfData -cp '/opt/kafka/libs/*' kafka.tools.StorageTool \
    format --config /tmp/format.properties --cluster-id bGFiLWthZmthLWNsdXN0ZQ
  rm /tmp/format.properties
fi
chmod -R a+rX /opt/kafka
