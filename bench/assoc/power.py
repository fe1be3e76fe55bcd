"""The power of gene tests with a trained model's scores as weights, against frequency weights alone.

Usage: power.py METARNN FOLDER. Everything is simulated, and every step is a metarnn command.
"""

import csv
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean, quantiles

CONFIGS = Path(__file__).resolve().parents[2] / "configs"
TRAITS = 20
EXOME_WIDE = 2.5e-6
TESTS = ("B.pval", "S.pval", "O.pval", "E.pval")
# For each causal gene, a value for each trait on which it acts.
ByGene = dict[str, list[int]]


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def with_interval(values: ByGene) -> str:
    """The mean in percent, with a 95% bootstrap interval over genes."""
    genes, chance = list(values.values()), random.Random(1)
    means = [fmean(x for gene in chance.choices(genes, k=len(genes)) for x in gene) for _ in range(2000)]
    low, *_, high = quantiles(means, n=40)
    return f"{100 * fmean(x for gene in genes for x in gene):.0f} ({100 * low:.0f} to {100 * high:.0f})"


def choose_groups(groups: Path, genes: list[str], weights: str, chosen: Path) -> None:
    """The rows of some genes. Under frequency weights alone, the very same variants each have weight 1."""
    with chosen.open("w") as file:
        for *variant, score in map(str.split, groups.read_text().splitlines()):
            if variant[0] in genes:
                print(*variant, score if weights == "scores" else 1, sep="\t", file=file)


def main() -> None:
    metarnn, folder = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)

    def run(command: str, *paths: Path) -> None:
        subprocess.run(
            [metarnn, *command.split(), *paths, "-q", "--threads", "1"],
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )

    genome = "--store --variants 400000 --missense-labels 6000 --indel-labels 1500"
    run(f"simulate {genome} --people 5000 --traits {TRAITS} --causal-genes 8 --effect 0.6 -o .")
    for kind in ("snv", "indel"):
        run(f"dataset --store store.h5 --labels clinvar.vcf.gz --kind {kind} -o {kind}_data.h5")
        small = "--set model.gru=[8] --set training.epochs=10" if kind == "indel" else ""
        run(f"train --data {kind}_data.h5 {small} -o {kind}.h5", CONFIGS / f"{kind}.yaml")
    run("score --store store.h5 --model snv.h5 -o scores.h5")
    run(
        "annotate --table scores.h5 --store store.h5 --indel-model indel.h5 cohort.vcf.gz -o annotated.vcf.gz"
    )
    for lof in (1, 0):
        run(f"assoc groups annotated.vcf.gz --lof {lof} -o groups{lof}.tsv")

    causal = read_table(folder / "causal.tsv")
    print(
        "| outcome | stops and frameshifts | test | frequency alone | with scores | gain |\n"
        + "|---" * 6
        + "|"
    )
    for outcome, family, lofs in (("trait", "gaussian", (1, 0)), ("disease", "binomial", (1,))):
        found: dict[tuple[str, int, str], ByGene] = defaultdict(lambda: defaultdict(list))
        for number in range(1, TRAITS + 1):
            suffix = str(number) if number > 1 else ""
            model = f"--outcome {outcome}{suffix} --family {family} --covariates age,sex"
            run(f"assoc null --pheno pheno.tsv --kinship kinship.tsv {model} -o null.h5")
            genes = [row["gene"] for row in causal if row["trait"] == f"trait{suffix}"]
            for lof in lofs:
                for weights in ("frequency", "scores"):
                    choose_groups(folder / f"groups{lof}.tsv", genes, weights, folder / "chosen.tsv")
                    run("assoc sets --null null.h5 --genotypes cohort.vcf.gz --groups chosen.tsv -o sets.tsv")
                    results = {row["group"]: row for row in read_table(folder / "sets.tsv")}
                    for gene in genes:
                        for test in TESTS:
                            p = results.get(gene, {}).get(test, "NA")
                            found[weights, lof, test][gene].append(int(p != "NA" and float(p) < EXOME_WIDE))
        for lof in lofs:
            for test in TESTS:
                alone, ours = found["frequency", lof, test], found["scores", lof, test]
                gain = {gene: [a - b for a, b in zip(ours[gene], alone[gene], strict=True)] for gene in ours}
                cells = [outcome, "in" if lof else "out", test[0], *map(with_interval, (alone, ours, gain))]
                print("|", " | ".join(cells), "|", flush=True)
    print(f"{len(causal)} pairs of trait and causal gene, over {len({row['gene'] for row in causal})} genes")


if __name__ == "__main__":
    main()
