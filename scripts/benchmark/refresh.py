"""A refresh of many real repositories with one changed, beside their first scan."""

import shutil
import sys
import time
from pathlib import Path

from .measure import DONE_OR_INCOMPLETE, SETTLING_SECONDS, Cost, Word, measure, say
from .options import Options
from .report import Target, table


def run(options: Options, scratch: Path) -> list[Target]:
    work = f"Refresh of {len(options.fleet) or 100} repositories with one changed"
    share = compare(options, scratch, work) if options.fleet else None
    return [Target(f"{work}: share of the first scan", "at most", 1 / 20, share)]


def compare(options: Options, scratch: Path, title: str) -> float:
    say("refresh")
    others = sorted(options.fleet, key=lambda folder: sum(1 for _ in folder.rglob("*")))
    median = others.pop(len(others) // 2)
    changing = Path(shutil.copytree(median, scratch / median.name, symlinks=True))
    time.sleep(SETTLING_SECONDS)

    output = scratch / "output"

    def offramp(*words: Word) -> Cost:
        command = [options.offramp, "--db", scratch / "workspace.db", *words]
        return measure(command, output=output, codes=DONE_OR_INCOMPLETE)

    def refresh(run: int) -> Cost:
        (changing / "changed.py").write_text(f"CHANGED = {run}\n")
        cost = offramp("refresh")
        if "Refreshed" not in output.read_text():
            sys.exit(f"The refresh did not notice the change to {changing}.")
        return cost

    # Of two checkouts of one repository, the later takes the earlier's place.
    first = offramp("add", *others, changing)
    again = min(map(refresh, range(options.runs)))
    costs = {"First scan": first, f"Refresh after a change to {median.name}": again}
    rows: list[list[str | float]] = [
        [name, it.cpu, it.wall, it.megabytes] for name, it in costs.items()
    ]
    table(title, ["Work", "CPU, s", "On the clock, s", "MB"], rows)
    return again.cpu / first.cpu
