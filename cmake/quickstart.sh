#!/usr/bin/env bash
# Installs what the command needs, builds it as build/catmotif, and decomposes a small sample.
set -euo pipefail
cd "$(dirname "$0")/.."
source cmake/packages.sh

need "${build_packages[@]}"
build build "$@"
set -x
build/catmotif decompose examples/data/groceries.csv --radius 2
