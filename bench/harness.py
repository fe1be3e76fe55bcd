"""Running and timing commands, for the benchmarks in this folder."""

import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build"
PROGRAM = BUILD / "bin/metarnn"


@dataclass(order=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu_seconds:.2f} s, {self.peak_megabytes:.0f} MB"


def metarnn(*arguments: object) -> str:
    """Runs a command quietly, and returns its standard output."""
    command = [str(PROGRAM), *map(str, arguments), "--quiet"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(*command: object, repeats: int = 1, output: Path | None = None) -> Cost:
    """The median run, by CPU time. GNU time starts it, or it would inherit Python's peak memory.

    `output` is removed before each run, since replacing a file makes some file systems flush it.
    """
    costs = []
    for _ in range(repeats):
        if output:
            output.unlink(missing_ok=True)
        with tempfile.NamedTemporaryFile("r") as report:
            start = time.perf_counter()
            timed = ["time", "-f", "%U %S %M", "-o", report.name, *map(str, command)]
            subprocess.run(timed, check=True, stdout=subprocess.DEVNULL)
            wall = time.perf_counter() - start
            user, system, kilobytes = map(float, report.read().split())
        costs.append(Cost(user + system, wall, kilobytes / 1000))
    return sorted(costs)[len(costs) // 2]
