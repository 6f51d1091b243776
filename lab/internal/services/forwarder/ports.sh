# Passes the published ports on, with a login in front of Flink's two. Each argument is PORT=HOST:PORT.
set -e
trap 'exit 0' TERM

random() { od -An -N"$1" -tx1 /dev/urandom | tr -d ' \n'; }

# Only the lab's owner can read a process's environment. A browser's login is new at each start,
# because a tab that stays open sends it to whatever listens on the port while the lab is down.
LAB_TOKEN=$(</lab/token) LAB_COOKIE=$(random 16) LAB_PATH=/$(random 12)
export LAB_TOKEN LAB_COOKIE LAB_PATH
: "${LAB_TOKEN:?is empty; run lab up}"

plain=()
for route in "$@"; do
  case ${route#*=} in
  jobmanager:8081) export LAB_JOBMANAGER_PORT=${route%%=*} ;;
  sql-client:8083) export LAB_GATEWAY_PORT=${route%%=*} ;;
  *) plain+=("$route") ;;
  esac
done

bash /lab/forward.sh "${plain[@]}" &
if command -v haproxy >/dev/null; then
  haproxy -db -f /lab/haproxy.cfg &
else
  socat -lf /dev/null "TCP4-LISTEN:$LAB_JOBMANAGER_PORT,fork,reuseaddr,nodelay,backlog=128" \
    'EXEC:bash /lab/login.sh jobmanager 8081,nofork' &
  socat -lf /dev/null "TCP4-LISTEN:$LAB_GATEWAY_PORT,fork,reuseaddr,nodelay,backlog=128" \
    'EXEC:bash /lab/login.sh sql-client 8083,nofork' &
fi
wait -n
