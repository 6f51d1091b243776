# Stands in for HAProxy where its image could not be built, by the rules of haproxy.cfg.
# It serves one connection, on standard input and output. The arguments are Flink's host and port.
export LC_ALL=C

answer() {
  printf '%s\r\n' "HTTP/1.1 $1" 'Connection: close' 'Cache-Control: no-store' "${@:2}" ''
}

next_line() { IFS= read -r -t 10 -n 16384 line && line=${line%$'\r'}; }

next_line || exit
request=$line headers=() host='' origin='' bearer='' cookies='' length=0 browser=''
while next_line || exit; [[ $line ]]; do
  ((${#headers[@]} < 100)) || exit
  case ${line,,} in
  'authorization: bearer '*) bearer=${line##* } && continue ;;
  'cookie: '*) cookies="; ${line#* };" && continue ;;
  'connection: '*) continue ;;
  'content-length: '*) length=${line#* } ;;
  'host: '*) host=${line#* } ;;
  'origin: '*) origin=${line#* } ;;
  esac
  headers+=("$line")
done
method=${request%% *} target=${request#* }

if [[ ! $host =~ ^(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?$ || $origin && $origin != "http://$host" ]]; then
  answer '403 Forbidden'
  exit
elif [[ $target == "/?token=$LAB_TOKEN "* ]]; then
  answer '303 See Other' "Location: $LAB_PATH/" "Set-Cookie: lab=$LAB_COOKIE; Path=$LAB_PATH/; HttpOnly; SameSite=Lax"
  exit
elif [[ $target == "$LAB_PATH/"* && $cookies == *"; lab=$LAB_COOKIE;"* ]]; then
  target=${target#"$LAB_PATH"} browser=yes
  headers+=('Connection: close')
elif [[ $bearer != "$LAB_TOKEN" ]]; then
  answer '401 Unauthorized' 'WWW-Authenticate: Bearer' 'Content-Type: text/html; charset=utf-8'
  exec cat /lab/login.html
fi

exec 3<>"/dev/tcp/$1/$2" || exit
printf '%s\r\n' "$method $target" "${headers[@]}" '' >&3
[[ $browser ]] || exec socat -b 262144 -lf /dev/null STDIO FD:3,nodelay

# A browser shares its connections between pages, so each one carries only the request that was checked.
head -c "$length" >&3
read -r _ status <&3 || exit
printf '%s\r\n' "HTTP/1.1 ${status%$'\r'}" 'Connection: close' 'X-Frame-Options: DENY'
exec cat <&3
