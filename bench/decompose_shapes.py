#!/usr/bin/env python3
"""Runs decompose_bench, and its twin that is built for this processor, and prints their figures as Markdown tables.

Usage: bench/decompose_shapes.py build/bench/decompose_bench build/bench/decompose_bench_native
"""
import json
import subprocess
import sys

from tables import head, row

SHAPES = {"quest": "Quest baskets", "zipf": "Zipf, a million columns", "sparse": "12 of 1,000 columns",
          "wide": "12 of a million columns", "dense": "half of 100 columns", "long": "rows of 500 ones",
          "fingerprints": "fingerprints", "copies": "copies of ten rows", "disjoint": "disjoint rows"}
OPTIONS = {"continuous": "`continuous`", "jaccard": "Jaccard", "own-distance": "own distance", "weighted": "weights",
           "budget-100": "100 patterns", "no-radius": "no radius", "through-eigen": "Eigen in and out"}
INITIALIZERS = ["center", "graph-growing", "separator", "row"]


def times(program, pattern, repetitions):
    """The least milliseconds of each benchmark whose name has the pattern."""
    words = [program, f"--benchmark_filter={pattern}", f"--benchmark_repetitions={repetitions}",
             "--benchmark_min_time=0.1", "--benchmark_format=json"]
    best = {}
    for run in json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)["benchmarks"]:
        if run["run_type"] == "iteration":
            name = run["name"].removeprefix("decompose/").removesuffix("/real_time")
            best[name] = min(best.get(name, run["real_time"]), run["real_time"])
    return best


plain, tuned = sys.argv[1:]
ms = times(plain, "/100/|/100000/(default|own-distance|portable)", 5)
native = times(tuned, "/100000/default", 5)
ms |= times(plain, f"/1000000/|/100000/({'|'.join([*OPTIONS, *INITIALIZERS])})|^assign", 2) | ms


def multiple(shape, *variants):
    return f"{max(ms[f'{shape}/100000/{variant}'] for variant in variants) / ms[f'{shape}/100000/default']:.1f}×"


head("shape", "a thousandth of the rows", "default", "ten times the rows", "gain of two threads, on those",
     "portable kernels", "`-O3 -march=native`")
for shape, title in SHAPES.items():
    usual, large = ms[f"{shape}/100000/default"], ms[f"{shape}/1000000/default"]
    row(title, f"{ms[f'{shape}/100/default']:.2f} ms", f"{usual:.3g} ms", f"{large / usual:.1f}×",
        f"{ms[f'{shape}/1000000/one-thread'] / large:.2f}×", multiple(shape, "portable"),
        f"{native[f'{shape}/100000/default'] / usual:.2f}×")

head("shape", "slowest initializer", *OPTIONS.values())
for shape, title in SHAPES.items():
    row(title, multiple(shape, *INITIALIZERS), *(multiple(shape, option) for option in OPTIONS))

head("shape", "index", "brute force", "ratio")
for shape, title in SHAPES.items():
    if index := ms.get(f"assign/{shape}/index"):
        brute = ms[f"assign/{shape}/brute-force"]
        row(title, f"{index:.0f} ms", f"{brute:,.0f} ms", f"{brute / index:.0f}×")
