#!/usr/bin/env python3
"""Times `catmotif stream` from CSV text to summary, and prints tables.

Usage: stream_command.py CATMOTIF STREAM_PLAIN_BENCH [TABLE...]
The tables are plain, rows, attributes, memory and options. The last needs CATMOTIF_DATA_DIR. GNU time gives the memory.
"""
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tables import head, row

catmotif, plain_program = sys.argv[1:3]
folder = tempfile.TemporaryDirectory()
table = Path(folder.name) / "table.csv"


def generate(options):
    with table.open("wb") as file:
        subprocess.run([catmotif, "generate", "categorical", *options.split()], stdout=file, check=True)


def measure(*command, runs=3):
    """The best seconds, the peak megabytes, and the summary."""
    best = float("inf")
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, check=True)
        best = min(best, time.perf_counter() - start)
    return best, int(done.stderr.split()[-1]) / 1024, json.loads(done.stdout)


def stream(options, command="stream", runs=3):
    return measure(catmotif, *command.split(), table, "--json", *options.split(), runs=runs)


def plain():
    head("clusters", "rows", "plain s", "catmotif s", "speed-up", "on one thread")
    for clusters, rows in (10, 400_000), (30, 200_000), (600, 15_000):
        generate(f"--rows {rows} --attributes 22 --clusters {clusters}")
        theirs, _, expected = measure(plain_program, table, "10", runs=1)
        ours, _, summary = stream("--threshold 10")
        assert summary["clusters"] == expected["clusters"]
        row(summary["clusters"], rows, theirs, ours, theirs / ours, theirs / stream("--threshold 10 --threads 1")[0])


def scaling(shapes):
    head("rows", "attributes", "clusters", "s", "ns a cell")
    for count, width in shapes:
        generate(f"--rows {count} --attributes {width} --values 10")
        seconds, _, summary = stream("--threshold 1", runs=2)
        row(count, width, summary["clusters"], seconds, 1e9 * seconds / count / width)


def rows():
    scaling((millions * 1_000_000, 10) for millions in (1, 2, 5, 10))


def attributes():
    scaling((100_000, width) for width in (10, 20, 40, 70, 100))


def memory():
    head("input", "rows", "clusters", "s", "peak MB")
    for name, counts, shape, threshold in (
        ("an id left in", (1_000_000, 10_000_000), "--clusters 8 --noise 2%", 3),
        ("each row a cluster", (100_000, 1_000_000), "", 11),
        *((f"{11 - threshold} may differ", (100_000, 1_000_000), "", threshold) for threshold in (10, 9, 8)),
    ):
        for count in counts:
            generate(f"--rows {count} --attributes 10 --with-id {shape}")
            seconds, peak, summary = stream(f"--threshold {threshold}", runs=1)
            row(name, count, summary["clusters"], seconds, peak)


def options():
    data = Path(os.environ["CATMOTIF_DATA_DIR"]) / "tables/kddcup99-10-percent.csv.gz"
    table.write_bytes(gzip.decompress(data.read_bytes()))
    head("command", "clusters", "error", "s", "rows a second")
    for command, given in (
        ("stream", "--threshold 30"),
        ("stream", "--threshold 30 --epsilon 0"),
        ("stream", "--threshold 30 --epsilon 0.1"),
        ("stream", "--threshold 30 --min-support 0.4"),
        ("stream", "--threshold 30 --max-clusters 10"),
        ("stream", "--threshold 4 --similarity rare-value"),
        ("stream", ""),
        ("stream", "--similarity rare-value"),
        ("outliers", "--threshold 30"),
        ("outliers", "--threshold 30 --semantic"),
    ):
        seconds, _, summary = stream(f"--class 42 {given}", command, runs=1)
        row(f"{command} {given or ''} (at {summary['threshold']:g})", summary["clusters"], summary["error"], seconds,
            round(summary["rows"] / seconds))


tables = {job.__name__: job for job in (plain, rows, attributes, memory, options)}
for name in sys.argv[3:] or tables:
    tables[name]()
