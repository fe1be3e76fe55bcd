"""Times `metarnn annotate` against bcftools, vcfanno and bgzip, and checks that the scores agree.

FOLDER holds scores.h5, scores.tsv.gz and the VCFs of bench/annotation_inputs.py. Each program gets one
thread, and times are user plus system CPU. docs/performance.md has the commands and the results.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from harness import PROGRAM, measure

Command = list[str | Path]

INFO_LINE = '##INFO=<ID=METARNN,Number=A,Type=Float,Description="metarnn score">\n'
VCFANNO_CONFIG = '[[annotation]]\nfile = "{}"\ncolumns = [9]\nnames = ["METARNN_float"]\nops = ["self"]\n'
REPEATS = 3
JOBS = [("genome", ".vcf.gz"), ("genome", ".vcf"), ("exome", ".vcf.gz"), ("cohort", ".vcf.gz")]


def shell(script: str, *arguments: Path) -> Command:
    return ["bash", "-o", "pipefail", "-c", script, "bash", *arguments]


def snv_scores(path: Path) -> dict[str, float]:
    """Of the records that have one ALT and a score."""
    script = (
        'bgzip -dc -f < "$1" | grep -F ";METARNN="' if path.suffix == ".gz" else 'grep -F ";METARNN=" "$1"'
    )
    scores = {}
    for line in subprocess.run(
        shell(script, path), capture_output=True, text=True, check=True
    ).stdout.splitlines():
        contig, position, _, ref, alt, _, _, info = line.split("\t", 8)[:8]
        if len(ref) == len(alt) == 1:
            scores[f"{contig}:{position}:{ref}:{alt}"] = float(info.split("METARNN=")[1].split(";")[0])
    return scores


class Benchmark:
    def __init__(self, program: Path, folder: Path, scratch: Path) -> None:
        self.program = program
        self.table = folder / "scores.h5"
        self.text_table = folder / "scores.tsv.gz"
        self.folder = folder
        self.scratch = scratch

    def metarnn(self, source: Path, output: Path, threads: int = 1) -> Command:
        return [self.program, "annotate", "--table", self.table, source, "-o", output, f"--threads={threads}"]

    def against_bcftools(self, name: str, suffix: str) -> None:
        source = self.folder / f"{name}.vcf.gz"
        ours, theirs = self.scratch / f"{name}.metarnn{suffix}", self.scratch / f"{name}.bcftools{suffix}"
        header = self.scratch / "header.txt"
        header.write_text(INFO_LINE)
        columns = "CHROM,POS,REF,ALT,-,-,-,-,METARNN"
        cost = measure(*self.metarnn(source, ours), repeats=REPEATS, output=ours)
        options = ("-a", self.text_table, "-h", header, "-c", columns)
        peer = measure("bcftools", "annotate", *options, source, "-o", theirs, repeats=REPEATS, output=theirs)
        scores = snv_scores(ours)
        if scores != snv_scores(theirs):
            raise SystemExit(f"metarnn and bcftools disagree on {source}")
        growth = ours.stat().st_size / theirs.stat().st_size - 1
        print(
            f"{name} to {suffix}: metarnn {cost}; bcftools {peer};",
            f"{peer.cpu_seconds / cost.cpu_seconds:.1f}x",
        )
        print(f"  output size {growth:+.1%}; {len(scores):,} equal scores")

    def all_cores(self) -> None:
        threads = len(os.sched_getaffinity(0))
        cost = measure(*self.metarnn(self.folder / "genome.vcf.gz", self.scratch / "threads.vcf.gz", threads))
        print(f"genome to .vcf.gz on {threads} threads: {cost}; {cost.wall_seconds:.2f} s elapsed")

    def floor(self) -> None:
        for level in (2, 4):
            script = f'bgzip -dc "$1" | bgzip -l {level} > "$2"'
            cost = measure(*shell(script, self.folder / "genome.vcf.gz", self.scratch / "floor.gz"))
            print(f"genome, bgzip -d | bgzip -l {level}: {cost.cpu_seconds:.2f} s")

    def one_variant(self) -> None:
        variant = next(iter(snv_scores(self.scratch / "exome.metarnn.vcf.gz")))
        contig, position, ref, alt = variant.split(":")
        source = self.scratch / "one.vcf"
        source.write_text(
            "##fileformat=VCFv4.2\n##reference=GRCh38\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
            f"{contig}\t{position}\t.\t{ref}\t{alt}\t.\t.\t.\n"
        )
        annotate = measure(self.program, "annotate", "--table", self.table, source, repeats=21)
        query = measure(self.program, "query", "--table", self.table, variant, repeats=21)
        print(
            f"one variant, elapsed: annotate {annotate.wall_seconds * 1000:.1f} ms,",
            f"query {query.wall_seconds * 1000:.1f} ms",
        )

    def vcfanno(self, name: str) -> None:
        config = self.scratch / "vcfanno.toml"
        config.write_text(VCFANNO_CONFIG.format(self.text_table.resolve()))
        output = self.scratch / "vcfanno.vcf"
        cost = measure(
            *shell('vcfanno -p 1 "$1" "$2" > "$3"', config, self.folder / f"{name}.vcf.gz", output)
        )
        print(f"{name} to .vcf: vcfanno {cost}; {len(snv_scores(output)):,} scores")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    parser.add_argument(
        "--vcfanno", nargs="*", choices=["genome", "exome"], default=["exome"], help="its inputs"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as scratch:
        benchmark = Benchmark(options.program.resolve(), options.folder, Path(scratch))
        for name, suffix in JOBS:
            benchmark.against_bcftools(name, suffix)
        benchmark.all_cores()
        benchmark.floor()
        benchmark.one_variant()
        for name in options.vcfanno:
            benchmark.vcfanno(name)


if __name__ == "__main__":
    main()
