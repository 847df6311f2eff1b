#!/usr/bin/env bash
# Installs what the tests need, builds them in build/ and runs them. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
source cmake/packages.sh

need "${test_packages[@]}"
build build -DCATMOTIF_BUILD_TESTS=ON "$@"
ctest --test-dir build --output-on-failure --no-tests=error --parallel "$jobs"
