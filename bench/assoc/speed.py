"""Times the assoc commands on simulated families, on one thread.

Usage: speed.py METARNN FOLDER. The first run writes about 400 MB of inputs to FOLDER for later runs too.
"""

import csv
import os
import subprocess
import sys
from pathlib import Path


def measure(label: str, command: list[str]) -> None:
    with subprocess.Popen([*command, "--threads", "1", "--quiet"], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    print(f"| {label} | {usage.ru_utime + usage.ru_stime:.2f} | {usage.ru_maxrss // 1000} |", flush=True)


def read_rows(path: Path) -> list[list[str]]:
    with path.open() as file:
        return list(csv.reader(file, delimiter="\t"))


def write_square(folder: Path, name: str, unrelated: str) -> None:
    """The simulated list of pairs as a square table."""
    related: dict[str, dict[str, str]] = {}
    for first, second, value in read_rows(folder / "kinship.tsv")[1:]:
        related.setdefault(first, {})[second] = related.setdefault(second, {})[first] = value
    with (folder / name).open("w") as file:
        print("id", *related, sep="\t", file=file)
        for person, values in related.items():
            file.write("\t".join([person, *(values.get(other, unrelated) for other in related)]) + "\n")


def simulate(metarnn: str, folder: Path, people: int, rows: int, vcf: bool) -> None:
    if (folder / "groups.tsv").exists():
        return
    command = [metarnn, "simulate", "--store", "--quiet", "--variants", str(rows), "--people", str(people)]
    command += ["--cases", "0.1", "-o", str(folder)]
    subprocess.run([*command, "--plink"], check=True)
    if vcf:
        subprocess.run(command, check=True)
        convert = ["bcftools", "view", "-Ob", "-o", "cohort.bcf", "cohort.vcf.gz"]
        subprocess.run(convert, cwd=folder, check=True)
    if people <= 2000:
        write_square(folder, "families.tsv", "0")
        write_square(folder, "no_zeros.tsv", "0.001")
    with (folder / "groups.tsv").open("w") as file:
        for i, (contig, _, _, position, alt, ref) in enumerate(read_rows(folder / "cohort.bim")):
            print(f"set{i // 50}", contig, position, ref, alt, 1, sep="\t", file=file)


def fit(metarnn: str, folder: Path, kinship: str, label: str) -> list[str]:
    """Times the null model, and returns the arguments that name it."""
    model = ["--outcome", "disease", "--covariates", "age,sex", "--family", "binomial"]
    files = ["--pheno", str(folder / "pheno.tsv"), "--kinship", str(folder / kinship)]
    measure(f"{label}: null model", [metarnn, "assoc", "null", *model, *files, "-o", str(folder / "null.h5")])
    return ["--null", str(folder / "null.h5")]


def main() -> None:
    metarnn, root = sys.argv[1], Path(sys.argv[2])
    small = root / "2000"
    large = {rows: root / f"100000_{rows}" for rows in (125_000, 250_000, 500_000)}
    simulate(metarnn, small, 2000, 250_000, vcf=False)
    for rows, folder in large.items():
        simulate(metarnn, folder, 100_000, rows, vcf=rows == 125_000)

    print("| job | CPU seconds | peak MB |\n|---|--:|--:|")
    fit(metarnn, small, "no_zeros.tsv", "2,000 with no zeros")
    inputs = [
        *fit(metarnn, small, "families.tsv", "2,000 in families"),
        "--genotypes",
        str(small / "cohort.bed"),
    ]
    common = ["--min-maf", "0.01", "--quiet", "-o", str(small / "common.tsv")]
    subprocess.run([metarnn, "assoc", "score", *inputs, *common], check=True)
    names = ",".join(row[1] for row in read_rows(small / "common.tsv")[1:21])
    measure("2,000 in families: Wald, 20 variants", [metarnn, "assoc", "wald", *inputs, "--variants", names])

    for folder in large.values():
        null = fit(metarnn, folder, "kinship.tsv", "100,000")
        variants = len(read_rows(folder / "cohort.bim"))
        for genotypes in sorted(folder.glob("cohort.[bv][ec]*")):
            inputs = [*null, "--genotypes", str(genotypes)]
            label = f"{variants:,} variants of {genotypes.name}"
            measure(f"100,000: score, {label}", [metarnn, "assoc", "score", *inputs])
            if genotypes.suffix == ".bed":
                groups = ["--groups", str(folder / "groups.tsv")]
                measure(f"100,000: sets of 50, {label}", [metarnn, "assoc", "sets", *inputs, *groups])


if __name__ == "__main__":
    main()
