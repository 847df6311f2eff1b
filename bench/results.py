#!/usr/bin/env python3
"""Prints the tables of docs/results.md. Usage: CATMOTIF_DATA_DIR=... bench/results.py build/catmotif [TABLE...]"""
import collections
import csv
import gzip
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tables import head, row

DATA = Path(os.environ["CATMOTIF_DATA_DIR"]).resolve()
COMMAND = os.path.abspath(sys.argv[1])


def output(*words, given=None):
    return subprocess.run(list(map(str, words)), input=given, capture_output=True, check=True).stdout


def catmotif(*words):
    return json.loads(output(COMMAND, *words, "--json"))


def classification():
    head("data", "`decompose`", "patterns", "`stream`", "clusters")
    for name, file, reading in [
        ("Mushroom", "agaricus-lepiota.data", ["--class", 1]),
        ("Congressional Votes", "house-votes-84.data", ["--class", 1]),
        ("Breast Cancer", "breast-cancer-wisconsin.data", ["--class", 11, "--ignore", 1]),
    ]:
        lines = (DATA / "tables" / file).read_text().split()
        cells = []
        for command, groups in [("decompose", "patterns"), ("stream", "clusters")]:
            scores, sizes = [], []
            for seed in range(10):
                random.Random(seed).shuffle(lines)
                Path("train").write_text("\n".join(lines[::2]))
                Path("test").write_text("\n".join(lines[1::2]))
                sizes.append(catmotif(command, "train", *reading, "--save", "model")[groups])
                scores.append(catmotif("assign", "model", "test")["accuracy"])
            cells += [f"{statistics.mean(scores):.2%} ({min(scores):.2%})", statistics.median_low(sizes)]
        row(name, *cells)


def documents():
    head("options", "patterns", "purity")
    topics = (DATA / "text/classic3_labels.txt").read_text().split()
    jaccard = "--distance jaccard "
    for options in ["--max-patterns 30"] + [f"{jaccard}--max-patterns {count}" for count in (3, 10, 30, 100)]:
        summary = catmotif("decompose", DATA / "text/classic3.mtx", *options.split(), "--labels", "labels")
        counts = collections.defaultdict(collections.Counter)
        for record, topic in zip(csv.DictReader(open("labels")), topics):
            counts[record["cluster"]][topic] += 1
        purity = sum(max(count.values()) for count in counts.values()) / len(topics)
        row(f"`{options}`", summary["patterns"], f"{purity:.1%}")


def compression():
    head("file", "text", "`gzip -9`", "`xz -9`", "model", "of gzip")
    for file in sorted(DATA.glob("quest/*")) + sorted(DATA.glob("baskets/*")):
        text = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        separator = b"," if file.suffix == ".csv" else None

        def baskets(lines):
            return [sorted({item.strip() for item in line.split(separator)}) for line in lines.splitlines()]

        catmotif("decompose", file, "--lossless", "--save", "model")
        if baskets(output(COMMAND, "reconstruct", "model")) != baskets(text):
            sys.exit(f"{file} did not come back")
        size, gzipped, xzed = os.path.getsize("model"), *(len(output(tool, "-9", given=text)) for tool in ("gzip", "xz"))
        row(file.name.split(".")[0], len(text), gzipped, xzed, size, f"{size / gzipped:.2f}")


def adjusted_rand_index(*files):
    def pairs(labels):
        return sum(math.comb(count, 2) for count in collections.Counter(labels).values())

    first, second = ([record["cluster"] for record in csv.DictReader(open(file))] for file in files)
    expected = pairs(first) * pairs(second) / math.comb(len(first), 2)
    return (pairs(zip(first, second)) - expected) / ((pairs(first) + pairs(second)) / 2 - expected)


def planted():
    head("generator", "groups", "`--max-patterns` of as many", "no options")
    gaussian = "--shape gaussian --patterns "
    for generator, groups in [("--patterns 4", 4), (gaussian + "10", 10), (gaussian + "20 --per-row 2", 190)]:
        scores = [[], []]
        for seed in range(1, 11):
            rows = output(COMMAND, "generate", "patterns", *generator.split(), "--seed", seed, "--labels", "truth")
            for found, options in zip(scores, [["--max-patterns", groups], []]):
                output(COMMAND, "decompose", "-", *options, "--labels", "labels", given=rows)
                found.append(adjusted_rand_index("truth", "labels"))
        row(f"`{generator}`", groups, *(f"{min(found):.3f}" for found in scores))


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for table in (classification, documents, compression, planted):
        if table.__name__ in sys.argv[2:] or len(sys.argv) == 2:
            table()
