"""Runs a program and takes its cost."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NOWHERE = Path(os.devnull)
DONE_OR_INCOMPLETE = (0, 3)
# Offramp always reads a file again that is fresher than this.
SETTLING_SECONDS = 2.5

Word = str | Path


@dataclass(frozen=True, order=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float


def measure(
    command: Sequence[Word],
    *,
    output: Path = NOWHERE,
    given: Path = NOWHERE,
    codes: Container[int] = (0,),
) -> Cost:
    """The cost of one run, with its children's. Any other exit code than `codes` ends the benchmark."""
    with (
        given.open("rb") as stdin,
        output.open("wb") as stdout,
        tempfile.TemporaryFile("w+") as stderr,
        tempfile.NamedTemporaryFile("w+") as peak,
    ):
        # A direct child would inherit this process's own peak of memory.
        timed = ["time", "--quiet", "--format=%M", f"--output={peak.name}", *command]
        start = time.perf_counter()
        with subprocess.Popen(timed, stdin=stdin, stdout=stdout, stderr=stderr) as process:
            _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        code = os.waitstatus_to_exitcode(status)
        if code not in codes:
            stderr.seek(0)
            sys.exit(f"{' '.join(map(str, command))[:300]} exited with {code}:\n{stderr.read()}")
        return Cost(usage.ru_utime + usage.ru_stime, wall, int(peak.read()) * 1024 / 1e6)


def median(costs: Sequence[Cost]) -> Cost:
    """By CPU time. Of two in the middle, the lower."""
    return sorted(costs)[(len(costs) - 1) // 2]


def total(costs: Iterable[Cost]) -> Cost:
    """Of runs one after another."""
    costs = list(costs)
    cpu, wall = sum(it.cpu for it in costs), sum(it.wall for it in costs)
    return Cost(cpu, wall, max(it.megabytes for it in costs))


def say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)
