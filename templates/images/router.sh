#!/bin/bash
# Lets a lab's containers open connections to the outside, and nobody open one to them.
# The host has no address on the lab's network, so this container takes that of the gateway.
set -euo pipefail
read -r _ _ _ _ outer _ < <(ip -4 route show default)
read -r subnet _ inner _ < <(ip -4 route show scope link | grep -v " dev $outer ")

nft -f - <<RULES
table ip lab {
  chain forward {
    type filter hook forward priority filter; policy drop;
    ct state established,related accept
    iifname "$inner" ct state new accept
  }
  chain postrouting {
    type nat hook postrouting priority srcnat;
    oifname "$outer" masquerade
  }
}
RULES

# Docker gives the gateway the first address of the subnet.
network=${subnet%/*}
ip address add "${network%.*}.$((${network##*.} + 1))/${subnet#*/}" dev "$inner"

trap 'exit 0' TERM
sleep infinity &
wait
