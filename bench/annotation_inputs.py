"""Makes the simulated VCFs that bench/annotation.py annotates.

FOLDER holds sample.vcf.gz from `metarnn simulate`, and scores.tsv.gz from `metarnn score`. This adds three
files, compressed by bgzip at its default level and indexed:

- genome.vcf.gz: the sample, and records in introns up to one for every 15.2 alleles of the table
  (5 million for the 76 million missense alleles of 84 million rows);
- exome.vcf.gz: 25,000 missense records and 35,000 beside exons, for a table of that size;
- cohort.vcf.gz: the genome's first 50,000 records with genotypes of 1,000 samples.
"""

import argparse
import gzip
import heapq
import itertools
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

CONTIGS = {name: number for number, name in enumerate([*map(str, range(1, 23)), "X", "Y", "MT"])}
ALLELES_PER_RECORD = 15.2
ALLELES_PER_EXOME_SNV = 3040
COHORT_RECORDS, COHORT_SAMPLES = 50_000, 1000

Site = tuple[str, int, str, str]
Gap = tuple[str, int, int]


def survey_table(path: Path) -> tuple[int, list[Site], list[Gap]]:
    """Returns the number of alleles, an exome's worth of them, and the introns between them."""
    types = {"#chr": pa.string(), "pos": pa.int64(), "ref": pa.string(), "alt": pa.string()}
    batches = pyarrow.csv.open_csv(
        path,
        read_options=pyarrow.csv.ReadOptions(block_size=1 << 24, use_threads=False),
        parse_options=pyarrow.csv.ParseOptions(delimiter="\t"),
        convert_options=pyarrow.csv.ConvertOptions(column_types=types, include_columns=list(types)),
    )
    alleles = 0
    missense: list[Site] = []
    introns: list[Gap] = []
    for batch in batches:
        chosen = np.arange(-alleles % ALLELES_PER_EXOME_SNV, batch.num_rows, ALLELES_PER_EXOME_SNV)
        missense += zip(*batch.take(chosen).to_pydict().values(), strict=True)
        positions = batch["pos"].to_numpy()
        steps = np.diff(positions)
        for row in np.flatnonzero((steps > 100) & (steps < 50_000)):
            introns.append((batch["#chr"][row].as_py(), int(positions[row]) + 5, int(positions[row + 1]) - 5))
        alleles += batch.num_rows
    return alleles, missense, introns


def intronic_sites(introns: list[Gap], count: int, reach: int, random: np.random.Generator) -> list[Site]:
    """SNVs in the first `reach` bases of introns drawn at random."""
    sites = []
    for intron, share, base in zip(
        random.integers(len(introns), size=count),
        random.random(count),
        random.integers(4, size=count),
        strict=True,
    ):
        contig, first, last = introns[intron]
        sites.append((contig, first + int(share * min(reach, last - first)), "ACGT"[base], "GTAC"[base]))
    return sites


def place(line: str) -> tuple[int, int]:
    contig, position, _ = line.split("\t", 2)
    return CONTIGS[contig], int(position)


def as_records(sites: list[Site], calls: list[str], random: np.random.Generator) -> list[str]:
    drawn = random.integers(len(calls), size=len(sites))
    lines = [
        f"{c}\t{p}\t.\t{ref}\t{alt}\t{calls[i]}" for (c, p, ref, alt), i in zip(sites, drawn, strict=True)
    ]
    return sorted(lines, key=place)


def with_cohort(records: Iterable[str], random: np.random.Generator) -> Iterator[str]:
    genotypes = np.array([b"\t0/0", b"\t0/1", b"\t1/1"])
    for record in records:
        copies = random.binomial(2, random.beta(0.3, 3), COHORT_SAMPLES)
        yield "\t".join(record.split("\t")[:8]) + "\tGT" + genotypes[copies].tobytes().decode() + "\n"


def write_vcf(path: Path, header: str, records: Iterable[str]) -> None:
    plain = path.with_suffix("")
    with plain.open("w") as file:
        file.write(header)
        file.writelines(records)
    subprocess.run(["bgzip", "--force", plain], check=True)
    subprocess.run(["tabix", "--force", path], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    random = np.random.default_rng(1)

    with gzip.open(folder / "sample.vcf.gz", "rt") as file:
        lines = file.readlines()
    header = "".join(itertools.takewhile(lambda line: line.startswith("#"), lines))
    sample = lines[header.count("\n") :]
    calls = [line.split("\t", 5)[5] for line in sample[:500_000] if "\t1/2:" not in line]
    alleles, missense, introns = survey_table(folder / "scores.tsv.gz")

    added = intronic_sites(introns, max(0, round(alleles / ALLELES_PER_RECORD) - len(sample)), 50_000, random)
    genome = list(heapq.merge(sample, as_records(added, calls, random), key=place))
    write_vcf(folder / "genome.vcf.gz", header, genome)

    flanking = intronic_sites(introns, len(missense) * 7 // 5, 100, random)
    write_vcf(folder / "exome.vcf.gz", header, as_records(missense + flanking, calls, random))

    samples = "".join(f"\tS{number}" for number in range(COHORT_SAMPLES))
    cohort_header = header[: header.rindex("\t")] + samples + "\n"
    write_vcf(folder / "cohort.vcf.gz", cohort_header, with_cohort(genome[:COHORT_RECORDS], random))


if __name__ == "__main__":
    main()
