#!/bin/bash
# Installs the Java runtime of major version $1.
set -euo pipefail
bash /recipe/install.sh "openjdk-$1-jre-headless"

# lab's own class-data archives are layered on the default one.
java -Xshare:on -version || java -Xshare:dump
