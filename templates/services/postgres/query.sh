# Runs the query on standard input, and prints each row as a JSON array.
# Numbers, booleans, arrays and JSON keep their types. Any other value is the text that psql would show.
set -euo pipefail
run() { /usr/lib/postgresql/15/bin/psql --no-psqlrc --quiet --set ON_ERROR_STOP=1 --no-align --tuples-only --file -; }

# A query is run again and again until it matches, so it must change nothing.
export PGOPTIONS='-c default_transaction_read_only=on'
query=$(cat)
# It goes inside another query, so its final semicolon must go, with any comment after that.
ending=$'^(.*);[[:space:]]*(--[^\n\']*[[:space:]]*)*$'
while [[ $query =~ $ending ]]; do query=${BASH_REMATCH[1]}; done
described=$(printf '%s\n\\gdesc\n' "$query" | run)

names=() values=()
while IFS= read -r column; do
  name=c${#names[@]}
  names+=("$name")
  case ${column##*|} in
  *'[]' | smallint | integer | bigint | numeric* | real | 'double precision' | boolean | json | jsonb)
    values+=("to_json($name)")
    ;;
  *) values+=("CASE WHEN num_nulls($name) = 0 THEN to_json(format('%s', $name)) END") ;;
  esac
done <<<"$described"

IFS=,
printf 'SELECT to_json(ARRAY[%s])::jsonb FROM (%s\n) AS q (%s);\n' "${values[*]}" "$query" "${names[*]}" | run
