"""Every command, on a generated workspace and on one that is ten times as large."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from . import servers, tour
from .measure import Cost, median, say
from .options import Options
from .report import Target, growth, table

TOOLS_OF_SERVER = 20

Costs = dict[str, Cost]


def commands(offramp: Path, *words: str) -> Iterator[str]:
    """Each command and each export format that `--help` lists."""
    help_text = subprocess.check_output([offramp, *words, "--help"], text=True)
    listed = re.findall(r"^  (?!offramp |help )([a-z-]+)  +[A-Z]", help_text, re.MULTILINE)
    if words == ("export",):
        formats = re.findall(r"^ +- ([a-z-]+): ", help_text, re.MULTILINE)
        yield from (f"export {name}" for name in formats)
    elif "<COMMAND>" in help_text and words != ("record",):
        for word in listed:
            yield from commands(offramp, *words, word)
    else:
        yield " ".join(words)


def take_tour(options: Options, folder: Path, count: int, tools: int) -> Costs:
    """Commands change the workspace and the code, so each tour starts afresh."""
    say(f"commands: {count} servers of {tools} tools")
    random = Random(options.seed)
    generated = servers.generate(folder / "code", count, tools, random)
    costs = tour.take(options.offramp, folder, generated, random)
    shutil.rmtree(folder)
    return costs


def compare(options: Options, folder: Path, sizes: list[tuple[int, int]]) -> list[Costs]:
    """Each command's median at each size.

    Not the best run: a short one is far likelier than a long one to meet no disturbance.
    """
    runs = [[take_tour(options, folder, *size) for size in sizes] for _ in range(options.runs)]
    return [
        {name: median([run[name] for run in tours]) for name in tours[0]}
        for tours in zip(*runs, strict=True)
    ]


def run(options: Options, scratch: Path) -> list[Target]:
    tenth, folder = max(options.servers // 10, 5), scratch / "desk"
    tools = tenth * TOOLS_OF_SERVER
    shapes = {
        "servers": [(tenth, TOOLS_OF_SERVER), (tenth * 10, TOOLS_OF_SERVER)],
        "tools": [(2, tools // 2), (2, tools * 5)],
    }
    tours = {shape: compare(options, folder, sizes) for shape, sizes in shapes.items()}
    names = list(tours["servers"][0])
    for command in commands(options.offramp):
        if not any(f"{name} ".startswith(f"{command} ") for name in names):
            sys.exit(f"`offramp {command}` is not timed. Add it to scripts/benchmark/tour.py.")

    rows: dict[str, list[str | float]] = {name: [f"`{name}`"] for name in names}
    targets = []
    for shape, (small, large) in tours.items():
        factors = {name: large[name].cpu / small[name].cpu for name in names}
        for name, row in rows.items():
            row += [round(small[name].cpu * 1000), round(large[name].cpu * 1000)]
            row += [round(factors[name], 1), round(large[name].megabytes)]
        targets.append(growth(f"the {shape}, any command", factors))
    heads = [
        *("Command", f"{tenth} servers", f"{tenth * 10:,} servers", "Growth", "MB"),
        *(f"{tools:,} tools in 2 servers", f"{tools * 10:,} tools", "Growth", "MB"),
    ]
    table("Commands, in ms of CPU time", heads, rows.values())
    return targets
