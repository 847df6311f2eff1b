#!/usr/bin/env python3
"""Times `catmotif decompose` at 100,000 and a million rows, with its peak memory, and prints a Markdown table.

Usage: bench/decompose_scale.py build/catmotif [SHAPE...]
"""
import json
import os
import random
import subprocess
import sys
import tempfile

from tables import head, row

command, *wanted = sys.argv[1:]


def zipf(rows):
    """1 to 19 draws from 50,000 items, the chance of the n-th falling as 1 / n."""
    draw = random.Random(1)
    return ({int(50_000 ** draw.random()) for _ in range(draw.randint(1, 19))} for _ in range(rows))


def disjoint(length, step=1):
    return lambda rows: (range(row * length * step, (row + 1) * length * step, step) for row in range(rows))


SHAPES = {"Quest": (5, None), "Zipf": (8, zipf), "disjoint, 1 item": (0, disjoint(1)), "disjoint, 3 items": (1, disjoint(3)),
          "disjoint, 10 items": (1, disjoint(10)), "the same, ids to 10¹⁰": (1, disjoint(10, 1000))}


def write(file, make, rows):
    if make:
        file.writelines(" ".join(map(str, row)) + "\n" for row in make(rows))
        file.flush()
    else:
        subprocess.run([command, "generate", "quest", "--rows", str(rows), "--quiet"], stdout=file, check=True)


def run(file, radius, threads):
    """The least compute time of three runs, the ones, and the most memory in MiB."""
    runs = []
    for _ in range(3):
        with subprocess.Popen([command, "decompose", file.name, "--radius", str(radius), "--threads", str(threads),
                               "--json", "--quiet"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            summary = json.load(process.stdout)
            runs.append((summary["compute_seconds"], os.wait4(process.pid, 0)[2].ru_maxrss / 1024))
    return min(seconds for seconds, _ in runs), summary["ones"], max(memory for _, memory in runs)


head("rows", "radius", "100,000", "a million", "ratio", "gain of two threads", "peak MiB", "64 MiB + 24 bytes a one")
for name, (radius, make) in SHAPES.items():
    if wanted and not any(word in name for word in wanted):
        continue
    with tempfile.NamedTemporaryFile("w") as small, tempfile.NamedTemporaryFile("w") as large:
        write(small, make, 100_000)
        write(large, make, 1_000_000)
        before, (after, ones, memory), alone = run(small, radius, 2)[0], run(large, radius, 2), run(large, radius, 1)[0]
    row(name, radius, f"{1000 * before:,.0f} ms", f"{1000 * after:,.0f} ms", f"{after / before:.1f}×",
        f"{alone / after:.2f}×", round(memory), round(64 + 24 * ones / 2**20))
