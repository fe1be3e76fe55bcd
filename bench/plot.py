"""Draws docs/performance.svg from the first table of docs/performance.md, where each figure stands once."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).resolve().parent.parent / "docs"
# | stage | peer | ... | **ratio x** | goal x |
ROW = re.compile(r"^\| ([^|]+) \| ([^|]+) \|.*\*\*([\d.]+)x\*\* \| ([\d.]+)x[^|]*\|$", re.MULTILINE)


def main() -> None:
    rows = ROW.findall((DOCS / "performance.md").read_text())[::-1]
    labels = [f"{stage}, against {peer}".replace("`", "") for stage, peer, _, _ in rows]
    ratios, goals = ([float(row[i]) for row in rows] for i in (2, 3))
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "metarnn", "font.size": 9})
    figure, axes = plt.subplots(figsize=(9, 0.9 + 0.3 * len(rows)), layout="constrained")
    axes.barh(labels, [ratio - 1 for ratio in ratios], left=1, color="#3b78b5", label="measured")
    axes.scatter(goals, labels, marker="|", s=220, color="#c0392b", label="goal", zorder=3)
    for label, ratio, goal in zip(labels, ratios, goals, strict=True):
        axes.annotate(f"{ratio:g}x", (max(ratio, goal), label), (5, -3), textcoords="offset points")
    axes.set(xscale="log", xlim=(1, 2 * max(ratios + goals)), xlabel="times the peer's speed")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower left", ncols=2, frameon=False)
    figure.savefig(DOCS / "performance.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
