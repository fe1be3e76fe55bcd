"""Runs the harness that scripts/gpu-check built, and cuDNN beside it, and writes the report."""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

Record = dict[str, Any]

SANITIZERS = ("memcheck", "racecheck", "synccheck", "initcheck")


@dataclass(frozen=True)
class Verdict:
    what: str
    outcome: str  # passed, FAILED, or not run
    detail: str


def run(command: list[str], seconds: int) -> tuple[int | None, str]:
    """The exit status, which is None if the time ran out, and all that was printed."""
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=seconds)
        return done.returncode, done.stdout.decode(errors="replace")
    except subprocess.TimeoutExpired as expired:
        return None, (expired.stdout or b"").decode(errors="replace") + f"\nstopped after {seconds} s"


def last_line(text: str) -> str:
    return (text.strip().splitlines() or ["no output"])[-1].strip("= ")


def run_harness(command: list[str], verdicts: list[Verdict]) -> list[Record]:
    status, text = run(command, 70)
    if status != 0:
        verdicts.append(Verdict(f"harness {command[1]}", "FAILED", last_line(text)))
    return [json.loads(line) for line in text.splitlines() if line.startswith("{") and line.endswith("}")]


def check_resources(log: Path) -> Verdict:
    what = "no spills or local memory"
    sizes = re.findall(r"(\d+) bytes (?:stack frame|spill stores|spill loads)", log.read_text())
    if not sizes:
        return Verdict(what, "not run", f"{log.name} has no resource report")
    most = max(map(int, sizes))
    return Verdict(what, "FAILED" if most else "passed", f"{most} bytes at most")


def find_sanitizer(harness: str) -> str | None:
    """Beside the nvcc that built the harness, or else on the PATH."""
    cache = Path(harness).with_name("CMakeCache.txt")
    nvcc = re.search(
        r"^CMAKE_CUDA_COMPILER:\w+=(.+)$", cache.read_text() if cache.exists() else "", re.MULTILINE
    )
    beside = shutil.which("compute-sanitizer", path=Path(nvcc[1]).parent) if nvcc else None
    return beside or shutil.which("compute-sanitizer")


def admits_several_processes() -> bool:
    query = ["nvidia-smi", "--query-gpu=compute_mode", "--format=csv,noheader"]
    return shutil.which(query[0]) is not None and "Exclusive" not in run(query, 20)[1]


def sanitize(harness: str, tool: str, folder: Path) -> Verdict:
    what = f"compute-sanitizer {tool}"
    program = find_sanitizer(harness)
    if program is None:
        return Verdict(what, "not run", "it is neither beside nvcc nor on the PATH")
    options = ["--tool", tool, "--error-exitcode", "1"]
    if tool != "initcheck":  # which must see cuBLAS's writes too, or it takes them for missing
        has_new_flag = "--kernel-name" in run([program, "--help"], 20)[1]
        options += ["--kernel-name" if has_new_flag else "--kernel-regex", "kns=run_kernel"]
    status, text = run([program, *options, harness, "check", "small"], 150)
    (folder / f"{tool}.log").write_text(text)
    if "Device not supported" in text:
        return Verdict(what, "not run", "it does not support this GPU")
    return Verdict(what, "passed" if status == 0 else "FAILED", last_line(text))


def add_cudnn(shapes: list[Record], small: bool) -> Verdict:
    try:
        import cudnn_gru

        for shape in shapes:
            timing = cudnn_gru.best_timing(
                shape["rows"], shape["inputs"], shape["gru"], shape["dense"], small
            )
            shape["cudnn"] = asdict(timing)
        return Verdict("cuDNN's timings", "passed", cudnn_gru.versions())
    except (ImportError, OSError, RuntimeError) as error:
        return Verdict("cuDNN's timings", "not run", last_line(str(error)))


def over_cudnn(shape: Record) -> float | None:
    return shape["kernel"] / shape["cudnn"]["windows_a_second"] if "cudnn" in shape else None


def link_share(shape: Record, limits: Record) -> float:
    return float(shape["from_host"] * shape["uploaded_bytes"] / limits["upload_bytes"])


def table(header: list[str], rows: list[list[str]]) -> list[str]:
    return ["| " + " | ".join(row) + " |" for row in [header, ["---"] * len(header), *rows]] + [""]


def target_rows(shapes: list[Record], limits: Record) -> list[list[str]]:
    published = shapes[0]
    targets = [
        ("published shape, billion variants a second", published["kernel"] / 1e9, 2.0),
        ("published shape, times cuDNN", over_cudnn(published), 20.0),
        ("published shape from pinned memory, share of PCIe", link_share(published, limits), 0.7),
        *((f"{s['shape']}, times cuDNN", over_cudnn(s), 1.0) for s in shapes if "general" in s["path"]),
    ]
    return [
        [what, f"{goal:g}", "", "not measured"]
        if value is None
        else [what, f"{goal:g}", f"{value:.2f}", "met" if value >= goal else "MISSED"]
        for what, value, goal in targets
    ]


def speed_row(shape: Record, limits: Record) -> list[str]:
    peer = shape.get("cudnn")
    return [
        shape["shape"] + (" (indels)" if shape["is_indel"] else ""),
        shape["path"],
        f"{shape['kernel'] / 1e6:.1f}",
        f"{shape['kernel'] * shape['multiply_adds'] / limits['multiply_adds']:.0%}",
        f"{shape['from_host'] / 1e6:.1f}",
        f"{link_share(shape, limits):.0%}",
        f"{peer['windows_a_second'] / 1e6:.1f} ({peer['precision']}, batch {peer['batch']})" if peer else "",
    ]


def markdown(verdicts: list[Verdict], timings: list[Record]) -> str:
    lines = ["# GPU check", "", "## Checks", ""]
    lines += table(["check", "outcome", "detail"], [[v.what, v.outcome, v.detail] for v in verdicts])
    if len(timings) > 1:
        limits, *shapes = timings
        lines += [
            "## Speed",
            "",
            f"{limits['gpu']}. Rates are millions of variants a second, on random data.",
            f"Measured limits: {limits['multiply_adds'] / 1e12:.1f} trillion multiply-adds a second,",
            f"memory {limits['memory_bytes'] / 1e9:.0f} GB/s, PCIe {limits['upload_bytes'] / 1e9:.1f} GB/s.",
            "",
        ]
        header = ["model", "path", "kernel", "of arithmetic", "from host memory", "of PCIe", "cuDNN"]
        lines += table(header, [speed_row(shape, limits) for shape in shapes])
        lines += ["## Targets, which are for an H100", ""]
        lines += table(["target", "at least", "measured", "outcome"], target_rows(shapes, limits))
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harness")
    parser.add_argument("folder", type=Path, help="where build.log is, and the report goes")
    parser.add_argument("--small", action="store_true", help="try the steps out on the emulated harness")
    options = parser.parse_args()
    size = "small" if options.small else "full"

    verdicts = [check_resources(options.folder / "build.log")]
    print("Checking against the reference", file=sys.stderr)
    checks = run_harness([options.harness, "check", size], verdicts)
    for check in checks:
        outcome = "passed" if check["passed"] else "FAILED"
        verdicts.append(Verdict(check["check"], outcome, f"largest error {check['error']:.1e}"))

    timings: list[Record] = []
    if checks:
        print("Checking under compute-sanitizer", file=sys.stderr)
        with ThreadPoolExecutor(len(SANITIZERS) if admits_several_processes() else 1) as pool:
            verdicts += pool.map(lambda tool: sanitize(options.harness, tool, options.folder), SANITIZERS)
        print("Timing", file=sys.stderr)
        timings = run_harness([options.harness, "time", size], verdicts)
        verdicts.append(add_cudnn(timings[1:], options.small))

    report = markdown(verdicts, timings)
    (options.folder / "report.md").write_text(report)
    data = {"checks": [asdict(verdict) for verdict in verdicts], "timings": timings}
    (options.folder / "report.json").write_text(json.dumps(data, indent=2) + "\n")
    print(report)
    return 1 if any(verdict.outcome == "FAILED" for verdict in verdicts) else 0


if __name__ == "__main__":
    sys.exit(main())
