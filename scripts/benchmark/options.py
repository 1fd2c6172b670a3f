"""The benchmark's command line."""

import argparse
from pathlib import Path

PARTS = ("scan", "logs", "refresh", "commands", "window")

EPILOG = """\
A list of folders can be given as @FILE, with one on each line. No folder is changed.

examples:
  scripts/bench commands logs
  scripts/bench scan --rules sampling.yml --scripted ~/src/*-mcp
  scripts/bench --rules sampling.yml --scripted @a.txt --compiled @b.txt --fleet @c.txt

exit codes: 0 every target holds, 1 one is missed, 3 one lacks its input"""


class Options(argparse.Namespace):
    parts: list[str]
    programs: Path
    runs: int
    seed: int
    servers: int
    megabytes: int
    rules: Path | None
    scripted: list[Path]
    compiled: list[Path]
    other: list[Path]
    fleet: list[Path]

    @property
    def offramp(self) -> Path:
        return self.programs / "offramp"


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).resolve()


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not above 0")
    return int(text)


def parse() -> Options:
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description="Time Offramp beside ast-grep, mcp-migrate and jq, and judge each target.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        fromfile_prefix_chars="@",
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    add("--programs", type=existing, metavar="FOLDER", help="time these, and build nothing")
    add("--runs", type=positive, default=3, metavar="N", help="of each command (default: 3)")
    add("--seed", type=int, default=1, metavar="N", help="of the generated inputs (default: 1)")
    add("--servers", type=positive, default=500, metavar="N", help="of 20 tools (default: 500)")
    add("--megabytes", type=positive, default=1000, metavar="N", help="of a log (default: 1000)")
    add("--rules", type=existing, metavar="FILE", help="ast-grep rules that find sampling calls")
    for name, meaning in {
        "--scripted": "TypeScript and Python repositories to scan",
        "--compiled": "Go, C#, Java, Kotlin and Rust repositories to scan",
        "--other": "repositories to scan that no target is about",
        "--fleet": "repositories to refresh; the target is for 100",
    }.items():
        add(name, type=existing, nargs="+", default=[], metavar="FOLDER", help=meaning)
    options = parser.parse_args(namespace=Options())
    for unknown in set(options.parts) - set(PARTS):
        parser.error(f"{unknown} is no part: choose from {', '.join(PARTS)}")
    if (options.scripted or options.compiled or options.other) and not options.rules:
        parser.error("repositories to scan need --rules")
    options.parts = [part for part in PARTS if part in options.parts or not options.parts]
    return options
