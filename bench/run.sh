#!/usr/bin/env bash
# Builds the benchmarks and prints the figures of docs/performance.md. `bench/run.sh SECTION...` takes only some of:
# decomposition slow mining streams reading models machines.
# It needs CATMOTIF_DATA_DIR, and micromamba for Borgelt's miners.
set -euo pipefail
cd "$(dirname "$0")/.."
source cmake/packages.sh
: "${CATMOTIF_DATA_DIR:?must name the folder of the public data sets}"

need "${build_packages[@]}" libbenchmark-dev python3 r-cran-cba python3-rdkit libopenmpi-dev openmpi-bin
folder=build/benchmarks
command=$folder/catmotif
configure $folder -DCATMOTIF_BUILD_BENCHMARKS=ON
make() { cmake --build $folder --target catmotif_command "$@"; }

decomposition() {
    make decompose_bench{,_native}
    for rival in cba rdkit; do
        bench/compare_decomposition.py $command $rival
    done
    bench/decompose_scale.py $command
    bench/decompose_shapes.py $folder/bench/decompose_bench{,_native}
}

slow() {
    make
    bench/compare_decomposition.py $command cba-slow
}

mining() {
    make mining_bench published_mining_bench
    [[ -d $folder/pyfim ]] || micromamba create --yes --quiet --prefix "$PWD/$folder/pyfim" --channel conda-forge python=3.9 pyfim=6.28
    bench/compare_borgelt.py $command $folder/pyfim/bin/python
    $folder/bench/mining_bench
    $folder/bench/published_mining_bench
}

streams() {
    make stream_bench stream_plain_bench
    $folder/bench/stream_bench
    bench/stream_command.py $command $folder/bench/stream_plain_bench
}

reading() {
    make read_bench
    $folder/bench/read_bench
}

models() {
    make model_bench
    bench/model_command.py $command
    $folder/bench/model_bench
}

machines() {
    make catmotif_mpi_command
    bench/mpi_command.py $command $folder/catmotif-mpi
}

(($#)) || set -- decomposition slow mining streams reading models machines
for section; do
    echo "== $section"
    "$section"
done
