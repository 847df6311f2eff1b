#!/usr/bin/env python3
"""Times `catmotif itemsets` beside Borgelt's miners, checks that the counts agree, and prints a Markdown table.

Usage: CATMOTIF_DATA_DIR=... bench/compare_borgelt.py build/catmotif PYTHON [FILE:MIN_COUNT...]
PYTHON is an interpreter that has pyfim; peers/borgelt_count.py says how to install it.
"""
import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tables import head, row

INPUTS = ["baskets/retail.dat:5", "baskets/T10I4D100K.dat:10", "baskets/mushroom.dat:80", "baskets/chess.dat:1000",
          "baskets/connect.dat:30000", "baskets/BMS-WebView-1.dat:34", "quest/H100K.dat:100", "quest/M1M.dat.gz:2000"]
PEER = Path(__file__).parent / "peers" / "borgelt_count.py"


def run(*words):
    return json.loads(subprocess.run(list(map(str, words)), stdout=subprocess.PIPE, check=True).stdout)


command, python, *inputs = sys.argv[1:]
head("input", "min count", "itemsets", "Borgelt", "catmotif", "ratio")
ratios = []
for name, min_count in (entry.rsplit(":", 1) for entry in inputs or INPUTS):
    file = Path(os.environ.get("CATMOTIF_DATA_DIR", ".")) / name
    with tempfile.NamedTemporaryFile() as plain:
        plain.write(gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes())
        plain.flush()
        theirs = run(python, PEER, plain.name, min_count)
        runs = [run(command, "itemsets", plain.name, "--min-count", min_count, "--threads", 2, "--json", "--quiet")
                for _ in range(3)]
    if runs[0]["itemsets"] != theirs["itemsets"]:
        sys.exit(f"{name}: catmotif counts {runs[0]['itemsets']} itemsets, and Borgelt's miners {theirs['itemsets']}")
    seconds = min(summary["compute_seconds"] for summary in runs)
    ratios.append(theirs["seconds"] / seconds)
    row(file.name.split(".")[0], int(min_count), theirs["itemsets"], f"{1000 * theirs['seconds']:.0f} ms",
        f"{1000 * seconds:.1f} ms", f"{ratios[-1]:.1f}×")
row("geometric mean", "", "", "", "", f"{statistics.geometric_mean(ratios):.1f}×")
