#!/usr/bin/env bash
# Runs the tests with other compilers, libraries and processors, and checks that all give the same answers and read
# each other's models. It needs Debian 12 on x86-64, and micromamba. `cmake/portability.sh TARGET...` takes only those.
set -euo pipefail
cd "$(dirname "$0")/.."
source cmake/packages.sh

top=$PWD/build/portability
tests=(test_{cli,mining,decompose,report,stream,model,io,generate,matrix,core})
export OMP_WAIT_POLICY=passive
need "${test_packages[@]}" clang libomp-dev g++-aarch64-linux-gnu qemu-user

# conda FOLDER ARGUMENT...: installs packages of conda-forge, once.
conda() { [[ -d $top/$1 ]] || micromamba create --yes --quiet --prefix "$top/$1" --channel conda-forge "${@:2}"; }

# prepare TARGET: builds it, and sets `folder` and the emulator, `runner`.
prepare() {
    folder=$top/$1 runner=""
    local options=(-DCATMOTIF_BUILD_TESTS=ON -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON)
    case $1 in
        gcc) folder=$PWD/build options=(-DCATMOTIF_BUILD_TESTS=ON) ;;
        no-avx2) folder=$PWD/build options=(-DCATMOTIF_BUILD_TESTS=ON) runner="qemu-x86_64 -cpu Nehalem" ;;
        clang) options+=(-DCMAKE_CXX_COMPILER=clang++) ;;
        newer) # Eigen 5 and Catch2 3, without OpenMP.
            conda newer-libraries 'eigen>=5' 'catch2>=3'
            options+=(-DCMAKE_PREFIX_PATH="$top/newer-libraries" -DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON
                -DCMAKE_EXE_LINKER_FLAGS="-L$top/newer-libraries/lib -Wl,-rpath,$top/newer-libraries/lib")
            ;;
        aarch64)
            conda arm-libraries --platform linux-aarch64 --no-deps zlib libzlib
            runner="qemu-aarch64 -L /usr/aarch64-linux-gnu"
            options+=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
                -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DZLIB_ROOT="$top/arm-libraries")
            ;;
        *) echo "There is no target $1" && exit 2 ;;
    esac
    configure "$folder" "${options[@]}"
    cmake --build "$folder" --parallel "$jobs" --target "${tests[@]}"
}

# answer COMMAND...: writes results and models in the current folder.
answer() {
    "$@" generate quest --rows 20000 >baskets
    "$@" generate patterns --rows 3000 >planted
    "$@" generate categorical --rows 20000 --clusters 30 >table
    "$@" decompose baskets --radius 5 --labels hamming --lossless --save baskets.model
    "$@" decompose baskets --radius 0.4 --distance jaccard --objective continuous --labels jaccard
    "$@" decompose planted --labels chosen
    "$@" decompose planted --max-patterns 9 --labels budget
    "$@" stream table --labels support --save table.model
    "$@" outliers table --similarity rare-value --out scores
    "$@" rules baskets --support 2% --confidence 90% --max-length 3 --out rules
} >/dev/null 2>log

(($#)) || set -- gcc no-avx2 clang newer aarch64
declare -A commands
failed=()
for target; do
    echo "== $target"
    prepare "$target"
    printf '%s\n' "${tests[@]}" | env ${runner:+"CATMOTIF_RUNNER=$runner"} xargs -P "$jobs" -I TESTS env $runner "$folder/tests/TESTS" ||
        failed+=("$target")
    commands[$target]="$runner $folder/catmotif"
    rm -rf "$top/answers/$target" && mkdir -p "$top/answers/$target"
    (cd "$top/answers/$target" && answer ${commands[$target]})
    diff --recursive --brief --exclude log "$top/answers/$1" "$top/answers/$target"
done

cd "$top/answers"
for reader; do
    for writer; do
        ${commands[$reader]} reconstruct "$writer/baskets.model" --quiet | cmp - "$1/baskets"
        ${commands[$reader]} assign "$writer/table.model" "$1/table" --quiet --out - >assigned
        ${commands[$1]} assign "$1/table.model" "$1/table" --quiet --out - | cmp - assigned
    done
done
echo "The same answers and models from: $*"
((${#failed[@]} == 0)) || { echo "The tests failed on: ${failed[*]}" && exit 1; }
