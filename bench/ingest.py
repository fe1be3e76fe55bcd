"""`metarnn ingest` beside Arrow's CSV reader loading the same columns, on one thread.

    python bench/ingest.py DBNSFP.gz [--copies 3] [--folder DIR]

The input is real dbNSFP 4.1a to 4.3a rows. They are repeated at other positions, for size.
Arrow only loads the columns as text, where ingest also parses, checks and writes them.
"""

import argparse
import gzip
import statistics
import tempfile
import time
from pathlib import Path

import pyarrow
import pyarrow.csv
import yaml
from harness import BUILD, PROGRAM, measure

FEATURES = BUILD.parent / "configs/features/dbnsfp4.yaml"
ROW_COLUMNS = (
    "#chr pos(1-based) ref alt aaref aaalt hg19_chr hg19_pos(1-based) aapos genename Ensembl_transcriptid "
    "APPRIS TSL VEP_canonical cds_strand refcodon codonpos"
)
SHIFT = 500_000
REPEATS = 5


def repeat_rows(source: Path, copies: int, path: Path) -> None:
    with gzip.open(source, "rt") as lines:
        header = next(lines)
        rows = [line.split("\t", 2) for line in lines]
    shifted = [(row[0], int(row[1]) + copy * SHIFT, copy, row[2]) for copy in range(copies) for row in rows]
    with gzip.open(path, "wt", compresslevel=6) as out:
        out.write(header)
        for contig, position, copy, rest in sorted(shifted, key=lambda row: row[:2]):
            out.write(f"{contig}\t{position}\t{rest.replace('ENST0', f'ENST{copy}')}")


def arrow_seconds(path: Path) -> tuple[float, int]:
    config = yaml.safe_load(FEATURES.read_text())
    columns = ROW_COLUMNS.split()
    for entry in config["features"] + config["comparisons"]:
        columns += entry.get("columns", [entry["name"]])
    pyarrow.set_cpu_count(1)
    start = time.process_time()
    table = pyarrow.csv.read_csv(
        path,
        pyarrow.csv.ReadOptions(use_threads=False),
        pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False),
        pyarrow.csv.ConvertOptions(
            include_columns=columns, column_types=dict.fromkeys(columns, pyarrow.string())
        ),
    )
    return time.process_time() - start, table.num_rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("--copies", type=int, default=3)
    parser.add_argument("--folder", type=Path, help="keeps the repeated rows for another run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = (options.folder or Path(scratch)) / f"{options.copies}x_{options.source.name}"
        if not path.exists():
            repeat_rows(options.source, options.copies, path)
        ingest = (
            PROGRAM,
            "ingest",
            "--quiet",
            "--features",
            FEATURES,
            "-o",
            Path(scratch) / "store.h5",
            path,
        )
        runs = [arrow_seconds(path) for _ in range(REPEATS)]
        one, two = (measure(*ingest, "--threads", threads, repeats=REPEATS) for threads in (1, 2))
    arrow = statistics.median(seconds for seconds, _ in runs)
    print(f"{runs[0][1]:,} rows: Arrow {arrow:.2f} CPU s, ingest {one.cpu_seconds:.2f} CPU s")
    print(f"ingest is {arrow / one.cpu_seconds:.2f} times as fast, in {one.peak_megabytes:.0f} MB")
    print(f"two threads give {one.wall_seconds / two.wall_seconds:.2f} times one")


if __name__ == "__main__":
    main()
