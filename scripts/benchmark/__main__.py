"""Builds what the chosen parts need, runs them, and judges the targets."""

import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from . import commands, logs, refresh, scan, window
from .measure import ROOT
from .options import Options, parse
from .report import Target, judge

PARTS = {
    "scan": scan.run,
    "logs": logs.run,
    "refresh": refresh.run,
    "commands": commands.run,
    "window": window.run,
}


def prepare(options: Options) -> None:
    has_window = "window" in options.parts
    steps = ["prepare_window_driver"] if has_window else []
    if not options.programs:
        steps.append(f"cargo build --locked --release {'--workspace' if has_window else ''}")
        options.programs = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
    script = "; ".join(['source "$0"', *steps])
    subprocess.run(["bash", "-ec", script, ROOT / "scripts/setup.sh"], stdout=2, check=True)


def describe_run(options: Options) -> str:
    programs: list[str | Path] = [options.offramp, "ast-grep", "mcp-migrate", "jq"]
    versions = [subprocess.check_output([it, "--version"], text=True).strip() for it in programs]
    versions[2] = f"mcp-migrate {versions[2]}"
    machine = f"{platform.system()} on {os.cpu_count()} cores ({platform.machine()})"
    return f"{', '.join(versions)}. {machine}. Runs: {options.runs}. Seed: {options.seed}.\n"


def main() -> int:
    options = parse()
    prepare(options)
    print(describe_run(options))
    targets: list[Target] = []
    for part in options.parts:
        with tempfile.TemporaryDirectory(prefix="offramp-bench-") as scratch:
            targets += PARTS[part](options, Path(scratch))
    return judge(targets)


sys.exit(main())
