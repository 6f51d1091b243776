#!/bin/bash
# Adds what the services `ports` and `router` run.
set -euo pipefail
bash /recipe/install.sh haproxy iproute2 nftables
install -m 755 /recipe/router.sh /usr/local/bin/router
