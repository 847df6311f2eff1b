#!/usr/bin/python3
"""Times `catmotif decompose` beside R's cba::proximus or RDKit's LeaderPicker, and prints a Markdown table.

Usage: CATMOTIF_DATA_DIR=... bench/compare_decomposition.py build/catmotif cba|cba-slow|rdkit [FILE:RADIUS...]
The rivals are Debian's r-cran-cba and python3-rdkit. cba-slow takes a quarter of an hour.
"""
import gzip
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tables import head, row

INPUTS = {
    "cba": ["baskets/mushroom.dat:4", "baskets/chess.dat:8", "baskets/BMS-WebView-1.dat:5", "quest/M100K.dat:5",
            "quest/L100K.dat:5", "quest/H100K.dat:5", "baskets/T10I4D100K.dat:8"],
    "cba-slow": ["quest/M1M.dat.gz:5", "baskets/retail.dat:10", "baskets/connect.dat:8"],
    "rdkit": [f"{name}:{radius}" for name in ["baskets/mushroom.dat", "quest/L100K.dat", "quest/M100K.dat",
                                              "quest/H100K.dat", "fingerprints"] for radius in [0.35, 0.65]],
}
PEERS = Path(__file__).parent / "peers"


def run(*words):
    return json.loads(subprocess.run(list(map(str, words)), stdout=subprocess.PIPE, check=True).stdout)


def fingerprints():
    """100,000 rows of about 50 ones in 2,048 columns: copies of 2,000 centres, with a tenth of the ones moved."""
    draw = random.Random(1)
    centres = [draw.sample(range(2048), 50) for _ in range(2000)]
    rows = ({draw.randrange(2048) if draw.random() < 0.1 else one for one in draw.choice(centres)}
            for _ in range(100_000))
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


def baskets(name):
    if name == "fingerprints":
        return fingerprints()
    text = (Path(os.environ.get("CATMOTIF_DATA_DIR", ".")) / name).read_bytes()
    return gzip.decompress(text) if name.endswith(".gz") else text


def ours(file, radius, *options):
    runs = [run(command, "decompose", file, "--radius", radius, "--threads", 2, "--json", "--quiet", *options)
            for _ in range(5)]
    return min(runs, key=lambda summary: summary["compute_seconds"])


def beside_cba(file, radius):
    theirs, mine = run("Rscript", PEERS / "cba_proximus.R", file, radius), ours(file, radius)
    stored = [f"{one['pattern_ones'] + one['errors']:,}" for one in (theirs, mine)]
    return theirs["seconds"], mine, theirs["patterns"], stored


def beside_rdkit(file, radius):
    theirs = run(sys.executable, PEERS / "rdkit_leader.py", file, 2, radius)
    mine = ours(file, radius, "--distance", "jaccard", "--fewest-patterns")
    return theirs["seconds"], mine, theirs["clusters"], [f"{ours(file, radius, '--distance', 'jaccard')['patterns']:,}"]


command, rival, *inputs = sys.argv[1:]
compare, more = (beside_rdkit, ["ours, default"]) if rival == "rdkit" else (beside_cba, ["its stored size", "ours"])
head("input", "radius", "rival", "catmotif", "ratio", "its patterns", "ours", *more)
ratios, shares = [], []
for name, radius in (entry.rsplit(":", 1) for entry in inputs or INPUTS[rival]):
    with tempfile.NamedTemporaryFile() as plain:
        plain.write(baskets(name))
        plain.flush()
        seconds, mine, patterns, rest = compare(plain.name, radius)
    ratios.append(seconds / mine["compute_seconds"])
    shares.append(mine["patterns"] / patterns)
    row(Path(name).name.split(".")[0], radius, f"{1000 * seconds:,.0f} ms", f"{1000 * mine['compute_seconds']:.1f} ms",
        f"{ratios[-1]:,.{1 if ratios[-1] < 10 else 0}f}×", f"{patterns:,}", f"{mine['patterns']:,}", *rest)
row("geometric mean", "", "", "", f"**{statistics.geometric_mean(ratios):,.0f}×**", "",
    f"{statistics.geometric_mean(shares):.2f}×", *[""] * len(more))
