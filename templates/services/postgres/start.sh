# Starts PostgreSQL. The first start makes the user and the database, and runs the init files.
set -euo pipefail
shopt -s nullglob
PATH=/usr/lib/postgresql/15/bin:$PATH
cd /tmp

# Each database name has a cluster of its own, so that changing the name loses nothing.
cluster=/var/lib/postgresql/cluster-$PGDATABASE

# Inside the container no password is asked. The lab's network and the host must give one.
printf '%s\n' 'local all all trust' 'host all all all scram-sha-256' >pg_hba.conf
# A statement that fails stays out of the log, because it may hold a password. Its client gets the error.
printf '%s\n' "hba_file = '/tmp/pg_hba.conf'" 'shared_buffers = 32MB' 'timezone = UTC' 'log_timezone = UTC' \
  "datestyle = 'iso, mdy'" 'log_min_error_statement = panic' >postgresql.conf
touch pg_ident.conf

run() { psql --no-psqlrc --quiet --set ON_ERROR_STOP=1 --output /dev/null "$@"; }
as_admin() { run --username postgres --dbname template1 --set user="$PGUSER" --set database="$PGDATABASE"; }

# A new cluster is a copy of the one that Debian's package has made, which is quicker than initdb.
# It gets its name only when every init file has run, so a failed one is tried again from the start.
data=$cluster
if [[ ! -d $cluster ]]; then
  data=$cluster.new
  rm -rf "$data"
  cp -a /var/lib/postgresql/15/main "$data"
fi

# A killed server leaves its process id behind, and in a container the next one gets the same id.
rm -f "$data/postmaster.pid" /var/run/postgresql/.s.PGSQL.*
pg_ctl start --silent --wait --timeout 200 --pgdata "$data" \
  --options '-c config_file=/tmp/postgresql.conf -c listen_addresses= -c log_min_messages=fatal'
as_admin <<'SQL'
\getenv password PGPASSWORD
SELECT format('CREATE ROLE %I', :'user') WHERE NOT EXISTS (SELECT FROM pg_roles WHERE rolname = :'user') \gexec
ALTER ROLE :"user" LOGIN SUPERUSER PASSWORD :'password';
SELECT format('CREATE DATABASE %I OWNER %I', :'database', :'user')
WHERE NOT EXISTS (SELECT FROM pg_database WHERE datname = :'database') \gexec
SQL
if [[ $data != "$cluster" ]]; then
  for file in /lab/init/*; do
    echo "Running $file"
    # lab shows the last line of a service that fails, so that must be the error.
    run --set VERBOSITY=terse --file "$file"
  done
fi
pg_ctl stop --silent --wait --pgdata "$data"
[[ $data == "$cluster" ]] || mv "$data" "$cluster"

# Docker stops a container with TERM, on which PostgreSQL would wait for its clients. INT ends it at once.
postgres -D "$cluster" -c config_file=/tmp/postgresql.conf -c listen_addresses='*' &
server=$!
trap 'kill -INT "$server"; wait "$server"; exit' TERM
wait "$server"
