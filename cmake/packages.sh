# Sourced by the scripts beside it.

jobs=$(getconf _NPROCESSORS_ONLN)
build_packages=(g++ cmake ninja-build libeigen3-dev libcli11-dev nlohmann-json3-dev zlib1g-dev)
test_packages=("${build_packages[@]}" catch2 chromium libopenmpi-dev openmpi-bin)

# need PACKAGE...: installs those that are missing, where there is apt. Elsewhere it lists them, and CMake then names
# any that it cannot find.
need() {
    if ! command -v apt-get >/dev/null; then
        echo "This needs, by their Debian names: $*"
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    if ((${#missing[@]})); then
        echo "Installing ${missing[*]}"
        ((EUID == 0)) || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" \
            >/dev/null
    fi
}

# configure FOLDER [CMAKE_OPTION...]: each program is one unit, so that the library is compiled once for it.
configure() {
    cmake -S . -B "$1" -G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 "${@:2}"
}

# build FOLDER [CMAKE_OPTION...]: configures and builds the project, with one job for each core.
build() {
    configure "$@"
    cmake --build "$1" --parallel "$jobs"
}
