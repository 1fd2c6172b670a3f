"""Reading a large JSON-lines log, beside jq."""

import json
import random
import sys
from pathlib import Path
from typing import NamedTuple

from . import traffic
from .measure import ROOT, Cost, Word, measure, say
from .options import Options
from .report import Target, growth, table

CAPTURES = ROOT / "crates/traffic/tests/captures"
JQ = ["jq", "-c", 'select(.method=="sampling/createMessage")']
CALLS_IN_SESSION = 200


class Sessions(NamedTuple):
    text: bytes
    operations: int
    """The calls that sample."""


def recorded() -> Sessions:
    """Sessions of real SDKs, nearly all of which sample: the most work for each byte."""
    paths = sorted(path for path in CAPTURES.glob("*.jsonl") if "otlp" not in path.name)
    keys = [json.loads(path.with_suffix(".expected.json").read_text()) for path in paths]
    operations = sum(len(key["operations"]) for key in keys)
    return Sessions(b"".join(map(Path.read_bytes, paths)), operations)


def ordinary(seed: int) -> Sessions:
    """Many short calls, and one that samples."""
    calls = [traffic.Call("summarise", samples=True)] + [
        traffic.Call("get_invoice")
    ] * CALLS_IN_SESSION
    return Sessions(traffic.session("invoices", calls, random.Random(seed)).encode(), 1)


def read(options: Options, log: Path, sessions: Sessions, size: int) -> Cost:
    """Fills `log` to `size` bytes, and makes sure that Offramp finds all that is in it."""
    copies = -(-size // len(sessions.text))
    with log.open("wb") as file:
        file.writelines(sessions.text for _ in range(copies))
    report = log.with_suffix(".report")
    command: list[Word] = [options.offramp, "scan", "--log", log, "--format", "json"]
    cost = min(measure(command, output=report) for _ in range(options.runs))
    found = sum(operation["count"] for operation in json.loads(report.read_text())["operations"])
    if found != copies * sessions.operations:
        sys.exit(f"Found {found} operations where the log holds {copies * sessions.operations}.")
    return cost


def run(options: Options, scratch: Path) -> list[Target]:
    log, size = scratch / "traffic.jsonl", options.megabytes * 10**6
    rows, speedups, peaks, factors = list[list[str | float]](), [], [], {}
    kinds = {"mostly sampling": recorded(), "mostly plain calls": ordinary(options.seed)}
    for name, sessions in kinds.items():
        say(f"logs: {name}")
        tenth = read(options, log, sessions, size // 10)
        own = read(options, log, sessions, size)
        jq = min(measure([*JQ, log]) for _ in range(options.runs))
        speedups.append(jq.cpu / own.cpu)
        peaks.append(own.megabytes)
        factors[name] = own.cpu / tenth.cpu
        rows.append([name, own.cpu, jq.cpu, speedups[-1], own.megabytes, factors[name]])
    heads = ["Log", "Offramp, s", "jq, s", "Times as fast", "MB", "Growth from a tenth"]
    title = f"A log of {options.megabytes:,} MB"
    table(title, heads, rows)
    return [
        Target(f"{title}: times as fast as jq", "at least", 5, min(speedups)),
        Target(f"{title}: peak MB", "under", 150, max(peaks)),
        growth("the log", factors),
    ]
