#!/bin/sh
# Runs a command, with the docker group if the user joined it after logging in.
set -eu

has_docker_group() { id -nG "$@" 2>/dev/null | tr ' ' '\n' | grep -qx docker; }

if has_docker_group || ! has_docker_group "$(id -un)"; then
	exec "$@"
fi

# sg takes the command as one string.
line=
for word; do
	line="$line '$(printf %s "$word" | sed "s/'/'\\\\''/g")'"
done
exec sg docker -c "$line"
