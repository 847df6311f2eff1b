#!/usr/bin/env python3
"""Times the commands that save, use and draw a decomposition, in milliseconds from start to finish.

Usage: CATMOTIF_DATA_DIR=... bench/model_command.py build/catmotif
"""
import gzip
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tables import head, row

DATA = Path(os.environ["CATMOTIF_DATA_DIR"]).resolve()
COMMAND = os.path.abspath(sys.argv[1])


def jobs(file, radius):
    decompose = ["decompose", file, "--radius", radius]
    return {
        "`decompose`": decompose,
        "no radius": decompose[:2],
        "`--save`": decompose + ["--save", "model"],
        "`--lossless`": decompose + ["--save", "lossless", "--lossless"],
        "`--report`": decompose + ["--report", "page.html"],
        "`assign`": ["assign", "model", file, "--out", "out.csv"],
        "`reconstruct`": ["reconstruct", "lossless"],
        "`sweep`, 5 radii": ["sweep", "decompose", file, "--from", radius, "--to", radius + 4],
    }


def best_time(words, runs):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run([COMMAND, *map(str, words), "--quiet"], stdout=subprocess.DEVNULL, check=True)
        times.append(1000 * (time.perf_counter() - start))
    return f"{min(times):,.{1 if min(times) < 20 else 0}f}"


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    Path("ten rows").write_text("".join((DATA / "baskets/retail.dat").read_text().splitlines(True)[:10]))
    Path("M1M").write_bytes(gzip.decompress((DATA / "quest/M1M.dat.gz").read_bytes()))
    head("input", "radius", *jobs("", 0))
    for file, radius, runs in [
        (Path("ten rows"), 2, 20),
        (DATA / "quest/M100K.dat", 5, 3),
        (Path("M1M"), 5, 2),
        (DATA / "baskets/retail.dat", 10, 2),
        (DATA / "baskets/connect.dat", 8, 2),
        (DATA / "text/classic3.mtx", 40, 3),
    ]:
        cells = [best_time(words, runs) for words in jobs(file, radius).values()]
        row(file.stem, radius, *cells)
