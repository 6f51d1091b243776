#!/bin/bash
# Runs Maven on /work/pom.xml with the host's settings, and /repository as its local repository.
set -euo pipefail
export HOME=/tmp MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Duser.home=/tmp -Djansi.force=false"

# The legacy layout does not record which mirror a file came from, so a repository works on another machine.
options=(--batch-mode --quiet --strict-checksums --legacy-local-repository -Dmaven.repo.local=/repository -Dstyle.color=never)
if [[ -f /settings/environment ]]; then
  source /settings/environment
  options+=(--update-snapshots --global-settings /settings/maven-proxies.xml)
  if [[ -f /settings/maven.xml ]]; then
    options+=(--settings /settings/maven.xml -Dsettings.security=/settings/maven-security.xml)
  fi
  if [[ -f /settings/ca.p12 ]]; then
    MAVEN_OPTS+=" -Djavax.net.ssl.trustStore=/settings/ca.p12"
  fi
else
  options+=(--offline)
fi
cd /work
exec mvn "${options[@]}" "$@"
