# Starts one of Flink's programs from the copy of /opt/flink as it is now.
#
# Flink's own scripts run up to five helper JVMs to work out settings. This one
# starts Java directly while those settings are the usual ones, and otherwise
# leaves the work to them.
. /lab/jvm.sh
export FLINK_HOME=/opt/flink FLINK_CONF_DIR=/opt/flink/conf FLINK_LIB_DIR=/opt/flink/lib \
  FLINK_OPT_DIR=/opt/flink/opt FLINK_PLUGINS_DIR=/opt/flink/plugins FLINK_BIN_DIR=/opt/flink/bin
cd "$FLINK_HOME"
mkdir -p log

config=conf/flink-conf.yaml
[[ -f $config ]] || config=conf/config.yaml

# The order of Flink's scripts: by name, with flink-dist last.
jars=() dist=()
for jar in "$FLINK_LIB_DIR"/**/*.jar; do
  if [[ ${jar##*/} == flink-dist* ]]; then dist+=("$jar"); else jars+=("$jar"); fi
done
jars+=("${dist[@]}")
# It leads Flink to its RPC system and its planner, unpacked ahead from the jars that the archive was made of.
pointers=(/lab/archives/pointers.jar)

# read_config sets $options and $slots, and fails if only Flink's scripts can tell what the file means.
read_config() {
  local line
  local plain_options='^env\.java\.opts\.all: +"?([^"'\''\\#]*)"?$'
  options=() slots=1
  while IFS= read -r line || [[ $line ]]; do
    line=${line%$'\r'}
    case $line in
    '' | '#'* | 'jobmanager.memory.process.size: 1600m' | 'taskmanager.memory.process.size: 1728m') ;;
    'taskmanager.numberOfTaskSlots: '*) slots=${line//[^0-9]/} ;;
    env.java.opts.all:*) [[ $line =~ $plain_options ]] && read -ra options <<<"${BASH_REMATCH[1]}" || return 1 ;;
    [[:space:]]* | env[.:]* | *manager.memory* | *manager.heap* | taskmanager.cpu* | taskmanager.network.*) return 1 ;;
    esac
  done <"$config"
}

# start ROLE "SCRIPT ARGUMENTS" CLASS ARGUMENTS... runs the class, or else the script.
# The caller may set $flags, $more_jars and $settings for the class alone.
start() {
  local role=$1 script=$2 class=$3 logging=log4j-console.properties
  shift 3
  if [[ $LAB_MODE == stock ]] || ! read_config; then
    # shellcheck disable=SC2086 # the script comes with its arguments
    JVM_ARGS=${kerberos[*]} exec bash bin/$script "$@"
  fi
  [[ $role == *client ]] && logging=log4j-cli.properties
  [[ $role == taskmanager ]] && settings+=(-D "taskmanager.cpu.cores=$slots")
  tune flink "$role"
  jars+=("${more_jars[@]}")
  exec java "${flags[@]}" "${tuning[@]}" "${options[@]}" "${kerberos[@]}" "-Dlog.file=$FLINK_HOME/log/$role.log" \
    "-Dlog4j.configurationFile=file:$FLINK_CONF_DIR/$logging" -cp "$(classpath)" "$class" "${settings[@]}" "$@"
}

# sizes ROLE NAME=SIZE... passes on what Flink's scripts derive from the usual process size.
sizes() {
  local role=$1 size
  shift
  settings=(--configDir "$FLINK_CONF_DIR")
  for size in jvm-metaspace.size=256m jvm-overhead.min=192m jvm-overhead.max=192m "$@"; do
    settings+=(-D "$role.memory.$size")
  done
}

jobmanager() {
  flags=(-Xmx1024m -XX:MaxMetaspaceSize=256m)
  sizes jobmanager heap.size=1024m off-heap.size=128m
  start jobmanager "jobmanager.sh start-foreground" org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint
}

taskmanager() {
  flags=(-Xmx512m -XX:MaxDirectMemorySize=256m -XX:MaxMetaspaceSize=256m)
  # Flink fills its network buffers at the start. These are as many as usual, but smaller.
  sizes taskmanager framework.heap.size=128m task.heap.size=384m framework.off-heap.size=128m task.off-heap.size=0 \
    managed.size=512m network.min=16m network.max=16m segment-size=4kb
  start taskmanager "taskmanager.sh start-foreground" org.apache.flink.runtime.taskexecutor.TaskManagerRunner
}

gateway() {
  more_jars=("$FLINK_OPT_DIR"/flink-sql-gateway*.jar "$FLINK_OPT_DIR"/flink-python*.jar)
  start gateway "sql-gateway.sh start-foreground" org.apache.flink.table.gateway.SqlGateway
}

client() {
  # A mounted file goes stale when an editor replaces it, so lab hands over a fresh one.
  local init first=() file name
  init=$(cat "$LAB_CLIENT_DIR/init.sql" 2>/dev/null) || true
  # lab has filled in the placeholders of that file. Under `docker compose run`, this does.
  [[ $LAB_CLIENT_DIR ]] || for file in secrets/*-options.sql; do
    name=${file#secrets/}
    init=${init//"\${${name%-options.sql}}"/"$(<"$file")"}
  done
  if grep -qvE '^\s*(--|$)' <<<"$init"; then
    printf '%s\n' "$init" >/tmp/init.$$.sql
    first=(--init /tmp/init.$$.sql)
  fi
  more_jars=("$FLINK_OPT_DIR"/flink-sql-{client,gateway}*.jar "$FLINK_OPT_DIR"/flink-python*.jar)
  start client sql-client.sh org.apache.flink.table.client.SqlClient \
    gateway --endpoint sql-client:8083 --history "$FLINK_HOME/sql-history" "${first[@]}" "$@"
}

# lab ends a client through this file when its user leaves.
[[ $LAB_CLIENT_DIR ]] && echo $$ >"$LAB_CLIENT_DIR/pid"
[[ -f conf/krb5.conf ]] && kerberos=("-Djava.security.krb5.conf=$FLINK_CONF_DIR/krb5.conf")

case $1 in
jobmanager | taskmanager) "$1" ;;
client) client "${@:2}" ;;
# `docker compose up` gives a container no input, and `docker compose run` does.
sql-client) if [[ /dev/stdin -ef /dev/null ]]; then gateway; else client; fi ;;
flink) start job-client flink org.apache.flink.client.cli.CliFrontend "${@:2}" ;;
dump) dump flink && cp -p /lab/archives/*.jar /data/archive ;;
*) exec "$@" ;;
esac
