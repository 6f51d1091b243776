#!/bin/sh
# Usage: setup.sh [kcat] [curl] [shellcheck] [cc] [ip] [java]
#
# Makes sure that Docker with Compose answers, and that the named test tools are there.
# It changes only what is missing, says so first, and installs only on Debian and Ubuntu.
set -eu
cd "$(dirname "$0")/.."
PATH=$PATH:/usr/sbin:/sbin

say() { printf 'setup: %s\n' "$*" >&2; }
fail() { say "$@"; exit 3; }
has() { command -v "$1" >/dev/null 2>&1; }
engine_answers() { sh scripts/with-docker.sh docker version >/dev/null 2>&1; }
compose_answers() { docker compose version >/dev/null 2>&1; }
is_debian() { has apt-get && grep -Eqs '^ID(_LIKE)?=.*(debian|ubuntu)' /etc/os-release; }

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif has sudo; then
		sudo "$@"
	else
		fail "this needs root, and there is no sudo. Ask an administrator to run: sh $PWD/scripts/setup.sh"
	fi
}

apt_get() {
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >/dev/null
}

# offered PACKAGE prints the version that apt would install, if any.
offered() { LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9]*:\)\{0,1\}\([0-9]\)/\2/p'; }

# Debian 12's docker-compose is version 1, which is no plug-in of docker.
compose_package() {
	for package in docker-compose-v2 docker-compose docker-compose-plugin; do
		case $(offered $package) in
		'' | 1.*) ;;
		*) echo $package && return ;;
		esac
	done
}

kcat_has_gssapi() {
	has kcat && kcat -V | grep -q sasl_gssapi && has kinit &&
		{ ! is_debian || dpkg -s libsasl2-modules-gssapi-mit >/dev/null 2>&1; }
}

install_packages() {
	say "installing with apt-get, as root:$packages"
	apt_get update
	# shellcheck disable=SC2086 # one word a package
	apt_get install -y $packages
}

install_compose() {
	[ -n "$packages" ] || { say "looking for a package of Docker Compose, as root"; apt_get update; }
	package=$(compose_package)
	if [ -n "$package" ]; then
		say "installing with apt-get, as root: $package"
		apt_get install -y "$package"
		return
	fi
	plugin=/usr/local/lib/docker/cli-plugins/docker-compose
	module=github.com/docker/compose/v5
	version=$(go -C tools/compose list -m -f '{{.Version}}' $module)
	say "this system has no package of Compose 2 or later: building $version, to install as $plugin"
	CGO_ENABLED=0 go -C tools/compose build -gcflags='github.com/...=-dwarf=false' \
		-ldflags="-s -w -X $module/internal.Version=$version" -o ../../bin/tools/docker-compose tool
	as_root install -D -m 755 bin/tools/docker-compose $plugin
}

# A killed engine leaves its pid files, and will not start while their numbers are taken:
# by another program, or by the dead one, which has no command line, until it is reaped.
remove_stale_pid() {
	[ -e "$2" ] || return 0
	grep -qs "$1" "/proc/$(as_root cat "$2")/cmdline" || as_root rm -f "$2"
}

engine_answers_root() { as_root docker version >/dev/null 2>&1; }

start_engine() {
	if [ -d /run/systemd/system ]; then
		say "starting the Docker engine with systemctl, as root"
		log='journalctl -u docker'
		as_root systemctl start docker || fail "the engine did not start. See: $log"
	else
		log=/var/log/dockerd.log
		say "starting dockerd, as root; it logs to $log"
		remove_stale_pid dockerd /var/run/docker.pid
		remove_stale_pid containerd /var/run/docker/containerd/containerd.pid
		as_root sh -c "setsid dockerd </dev/null >>$log 2>&1 &"
	fi
	deadline=$(($(date +%s) + 60))
	until engine_answers_root; do
		[ "$(date +%s)" -lt $deadline ] || fail "the engine did not answer within a minute. See: $log"
		sleep 0.2
	done
}

join_docker_group() {
	say "adding $(id -un) to the group docker, whose members can do all that root can."
	say "Tasks use the group at once. To run lab yourself, log in again or run: newgrp docker"
	as_root usermod -aG docker "$(id -un)"
}

# need ADVICE PACKAGE... notes Debian packages to install, or gives the advice on other systems.
packages=
need() {
	is_debian || fail "$1"
	shift
	packages="$packages $*"
}

get_docker='install and start Docker with Compose 2 or later: Docker Desktop, or Docker Engine and its Compose plug-in.'
builds_images=false
[ "${LAB_IMAGES:-}" != build ] || builds_images=true

if ! engine_answers; then
	context=${DOCKER_HOST:-$(docker context show 2>/dev/null || true)}
	[ "${context:-default}" = default ] ||
		fail "no engine answers at $context. Start it, or unset DOCKER_HOST and run: docker context use default"
	is_debian || fail "no Docker engine answers: $get_docker"
	if ! has dockerd; then
		need "$get_docker" docker.io iptables
		builds_images=true # lab falls back on building its images where no registry answers
	fi
fi
if $builds_images && ! has mmdebstrap; then
	say "lab needs mmdebstrap to build its images without a container registry"
	need 'install mmdebstrap, or unset LAB_IMAGES to pull the images.' mmdebstrap debian-archive-keyring
fi
for tool; do
	case $tool in
	kcat) kcat_has_gssapi ||
		need 'the tests need kinit, and kcat with GSSAPI: install them.' kcat libsasl2-modules-gssapi-mit krb5-user ;;
	curl) has curl || need 'the tests need curl: install it.' curl ;;
	shellcheck) has shellcheck || need 'the tests need ShellCheck: install it.' shellcheck ;;
	cc) has "$(go env CC)" || need "Go's race detector needs a C compiler: install one." gcc libc6-dev ;;
	ip) [ "$(uname)" != Linux ] || has ip || need 'the tests need the ip command: install iproute2.' iproute2 ;;
	java) javac -version >/dev/null 2>&1 ||
		need 'the full tests need a JDK, 17 or later: install one.' default-jdk-headless ;;
	*) fail "unknown tool $tool: use kcat, curl, shellcheck, cc, ip or java" ;;
	esac
done

[ -z "$packages" ] || install_packages
if ! compose_answers; then
	is_debian || fail "docker has no compose command: $get_docker"
	install_compose
fi
engine_answers || engine_answers_root || start_engine
engine_answers || join_docker_group
engine_answers || fail "the engine runs, but $(id -un) cannot reach it. See: docker version"
compose_answers || fail "Compose is installed, but docker does not find it. See: docker compose version"
