#!/usr/bin/env python3
"""Measures `catmotif-mpi` on this machine, and prints tables.

Usage: mpi_command.py CATMOTIF CATMOTIF_MPI [TABLE...]
The tables are speed, others, memory, decompose_costs, other_costs and quality. The last needs CATMOTIF_DATA_DIR. Inputs are generated in
MPI_BENCH_DIR, and kept there, if that is set.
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

catmotif, catmotif_mpi = sys.argv[1:3]
temporary = tempfile.TemporaryDirectory()
folder = Path(os.environ.get("MPI_BENCH_DIR", temporary.name))
labels = folder / "labels.csv"
LOCAL = "--oversubscribe --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo".split()
INPUTS = {
    "baskets": "quest --rows 10000000",
    "diverse": "quest --rows 1000000 --patterns 20000 --items 50000 --pattern-length 4",
    "table": "categorical --rows 4000000 --attributes 22 --clusters 30",
}


def generated(name):
    path = folder / name
    if not path.exists():
        with path.open("wb") as file:
            subprocess.run([catmotif, "generate", *INPUTS[name].split()], stdout=file, check=True)
            os.fsync(file.fileno())
    return path


def run(ranks, command, path, options):
    """The summary, with the seconds from the start of mpirun to its end."""
    labels.unlink(missing_ok=True)
    line = [catmotif_mpi, command, path, *options.split(), "--threads", "1", "--json", "--quiet"]
    start = time.perf_counter()
    done = subprocess.run(["mpirun", *LOCAL, "-n", str(ranks), *line], stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout) | {"wall": time.perf_counter() - start}


def compare(runs, command, name, options):
    walls = [[run(ranks, command, generated(name), options)["wall"] for ranks in (1, 2)] for _ in range(runs)]
    one, two = (sorted(column)[runs // 2] for column in zip(*walls))
    row(command, name, options.replace(str(labels), "FILE"), one, two, one / two)


def speed():
    head("command", "input", "options", "1 rank, s", "2 ranks, s", "speed-up")
    compare(5, "decompose", "baskets", f"--radius 5 --labels {labels}")


def others():
    head("command", "input", "options", "1 rank, s", "2 ranks, s", "speed-up")
    compare(1, "decompose", "diverse", f"--radius 5 --labels {labels}")
    compare(1, "rules", "baskets", "--support 1% --max-length 5")
    compare(1, "itemsets", "diverse", "--min-count 100")
    compare(1, "stream", "table", f"--threshold 10 --labels {labels}")


def memory():
    head("input", "ranks", "largest peak, MB", "of one rank's")
    for name in "baskets", "diverse":
        for ranks in 1, 2, 4, 8:
            summary = run(ranks, "decompose", generated(name), f"--radius 5 --labels {labels}")
            peak = max(rank["peak_bytes"] for rank in summary["ranks"])
            alone = peak if ranks == 1 else alone
            row(name, ranks, round(peak / 1e6), f"{peak / alone:.0%}")


def distinct(path, ranks):
    """The distinct lines of each rank's part and their items, as means over the ranks."""
    size, lines, items = path.stat().st_size, 0, 0
    with path.open("rb") as file:
        for rank in range(ranks):
            seen = set()
            while file.tell() < size * (rank + 1) // ranks:
                seen.update(file.readlines(min(1 << 20, size * (rank + 1) // ranks - file.tell())))
            lines += len(seen)
            items += sum(line.count(b" ") + 1 for line in seen)
    return lines / ranks, items / ranks


def cost_row(job, found, model):
    """The mean rank's counts, each beside the model of docs/mpi.md."""
    ranks = found["ranks"]
    cells = []
    for key, modelled, unit in zip(("messages", "bytes_sent", "peak_bytes"), model, (1, 1e6, 1e6)):
        cells += [sum(rank[key] for rank in ranks) / len(ranks) / unit, modelled / unit]
    row(job, len(ranks), *cells)


COST_HEADS = "job", "ranks", "messages", "model", "MB sent", "model", "peak MB", "model"


def decompose_costs():
    head(*COST_HEADS)
    for name in "baskets", "diverse":
        for p in 2, 4, 8:
            found = run(p, "decompose", generated(name), "--radius 5")
            n, m, c, k, y = (found[key] for key in ("rows", "ones", "columns", "patterns", "pattern_ones"))
            d, e = distinct(generated(name), p)
            sent = (p - 1) / p * (4 * e + 16 * d + 5 * y) + 100 * k + 8 * p * c
            cost_row(name, found, (33 * p + 7, sent, 20e6 + (4 * m + 12 * n) / p + 8 * e + 22 * y))


def other_costs():
    head(*COST_HEADS)
    whole = run(1, "decompose", generated("diverse"), "--radius 1000")
    n, m, c = (whole[key] for key in ("rows", "ones", "columns"))
    f = run(1, "itemsets", generated("diverse"), "--min-count 500 --max-length 1")["itemsets"]
    for p in 2, 4, 8:
        found = run(p, "itemsets", generated("diverse"), "--min-count 500 --max-length 2")
        cost_row("itemsets", found, (8 * p + f * f / 2**21, 8 * p * c + 4 * f * f, 50e6 + (14 * m + 24 * n) / p))
    for p in 2, 4, 8:
        found = run(p, "stream", generated("table"), f"--threshold 10 --save {folder / 'model'}")
        size = (folder / "model").stat().st_size
        cost_row("stream", found, (p + 2, 2 * size * (p - 1) / p, 20e6))


def quality():
    data = Path(os.environ["CATMOTIF_DATA_DIR"])
    (folder / "M1M.dat").write_bytes(gzip.decompress((data / "quest/M1M.dat.gz").read_bytes()))
    choices = ["--radius 2", "--radius 5", "--radius 10", "--radius 15", "--radius 20", ""]
    head("patterns; stored size", *(choice or "chosen" for choice in choices))
    quest = [data / "quest" / f"{name}100K.dat" for name in "LMH"]
    for path in *quest, folder / "M1M.dat", data / "baskets/retail.dat":
        pairs = [[run(ranks, "decompose", path, choice) for ranks in (1, 4)] for choice in choices]
        ratios = [[four[key] / one[key] for key in ("patterns", "stored_size")] for one, four in pairs]
        row(path.stem, *(f"{patterns:.2f}; {stored:.2f}" for patterns, stored in ratios))
    head("Mushroom, ranks", "clusters", "error")
    for ranks in 1, 2, 4, 8:
        summary = run(ranks, "stream", data / "tables/agaricus-lepiota.data", "--class 1 --threshold 14")
        row(ranks, summary["clusters"], summary["error"])


for table in sys.argv[3:] or ["speed", "others", "memory", "decompose_costs", "other_costs", "quality"]:
    globals()[table]()
