"""The real window on a virtual display, which tests/window/benchmark.js drives."""

import json
import subprocess
from pathlib import Path
from typing import TypedDict

from .measure import ROOT, say
from .options import Options
from .report import Target, growth, table


class Action(TypedDict):
    name: str
    during_scan: bool
    answered_ms: float
    whole_ms: float


class Tour(TypedDict):
    servers: int
    tools: int
    launch_ms: float
    peak_mb: float | None
    actions: list[Action]


def take_tour(options: Options, servers: int) -> Tour:
    say(f"window: {servers} servers")
    sizes = ["--servers", str(servers), "--runs", str(options.runs)]
    command = ["node", "tests/window/benchmark.js", "--programs", str(options.programs), *sizes]
    tour: Tour = json.loads(subprocess.check_output(command, cwd=ROOT))
    return tour


def actions(tour: Tour, *, during_scan: bool) -> dict[str, Action]:
    return {it["name"]: it for it in tour["actions"] if it["during_scan"] == during_scan}


def times(action: Action | None) -> list[float | None]:
    return [action["answered_ms"], action["whole_ms"]] if action else [None, None]


def slowest(work: str, among: dict[str, Action]) -> Target:
    action = max(among.values(), key=lambda it: it["answered_ms"], default=None)
    which = f" (worst: {action['name']})" if action else ""
    return Target(f"{work}{which}: ms to answer", "at most", 100, times(action)[0])


def run(options: Options, _scratch: Path) -> list[Target]:
    small, large = take_tour(options, options.servers // 10), take_tour(options, options.servers)
    few, many = actions(small, during_scan=False), actions(large, during_scan=False)
    busy = actions(large, during_scan=True)
    columns = {
        f"{small['servers']} servers": few,
        f"{large['servers']} servers": many,
        "during a scan": busy,
    }
    rows: list[list[str | float | None]] = [
        ["launch", None, small["launch_ms"], None, large["launch_ms"], None, None],
        *(
            [name, *(ms for it in columns.values() for ms in times(it.get(name)))]
            for name in many | busy
        ),
        ["peak MB", None, small["peak_mb"], None, large["peak_mb"], None, None],
    ]
    heads = [head for column in columns for head in (f"Answered, {column}", "whole")]
    table("The window, in ms", ["Action", *heads], rows)

    factors = {
        name: many[name]["whole_ms"] / it["whole_ms"] for name, it in few.items() if name in many
    }
    title = f"Window with {large['servers']} servers and {large['tools']:,} tools"
    return [
        Target(f"{title}: ms to launch", "at most", 2000, large["launch_ms"]),
        slowest("A click at rest", many),
        slowest("A click during a scan", busy),
        growth(
            "the window's servers", factors | {"launch": large["launch_ms"] / small["launch_ms"]}
        ),
    ]
