# Passes TCP connections on. Each argument is PORT=HOST:PORT.
trap 'exit 0' TERM
for route in "$@"; do
  socat -b 262144 -lf /dev/null "TCP4-LISTEN:${route%%=*},fork,reuseaddr,nodelay,backlog=128" \
    "TCP4:${route#*=},nodelay,connect-timeout=5" &
done
wait -n
