#!/bin/bash
# Installs the Debian packages named as arguments. The host's mirror, proxy and
# certificates are mounted at /settings, so that none of them stays in the image.
set -euo pipefail
source /settings/environment
export DEBIAN_FRONTEND=noninteractive APT_CONFIG=/settings/apt.conf

cp /recipe/dpkg.cfg /etc/dpkg/dpkg.cfg.d/lab
mkdir -p /usr/share/man/man1 # Java's packages put links there
apt-get update -qq --error-on=any
apt-get install -qq --no-install-recommends "$@"
apt-get clean
rm -rf /var/lib/apt/lists/* /var/log/apt/* /var/log/dpkg.log /var/cache/debconf/*-old
