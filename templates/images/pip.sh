#!/bin/bash
# Downloads the two packages that /opt/flink is made from into /work.
set -euo pipefail
source /settings/environment
export HOME=/tmp XDG_CONFIG_DIRS=/settings/system XDG_CONFIG_HOME=/settings/user
download=(pip download --quiet --no-deps --no-cache-dir --disable-pip-version-check --require-hashes)

# Every wheel holds the same scripts, so every host takes the one whose checksum is pinned.
"${download[@]}" --requirement /work/scripts.txt --dest /work/scripts --only-binary :all: \
  --python-version 3.10 --platform manylinux1_x86_64 --platform manylinux2014_x86_64 --platform manylinux_2_28_x86_64
"${download[@]}" --requirement /work/libraries.txt --dest /work/libraries --no-build-isolation
