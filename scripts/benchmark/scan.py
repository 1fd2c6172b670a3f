"""A full scan of real repositories, beside two programs that only find calls."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .measure import DONE_OR_INCOMPLETE, Cost, Word, measure, say, total
from .options import Options
from .report import Target, table

# mcp-migrate exits with 2 where it finds no source that it reads.
DONE_OR_UNREAD = (0, 2)


class Costs(NamedTuple):
    offramp: Cost
    ast_grep: Cost
    mcp_migrate: Cost

    def share(self) -> float:
        return self.offramp.cpu / self.ast_grep.cpu

    def figures(self) -> list[float]:
        own, ast_grep, migrate = self
        seconds = [own.cpu, own.wall, ast_grep.cpu, migrate.cpu]
        return [*seconds, self.share(), own.cpu / migrate.cpu, *(it.megabytes for it in self)]


HEADS = [
    *("Offramp, s", "on the clock", "ast-grep, s", "mcp-migrate, s"),
    *("Share of ast-grep", "of mcp-migrate", "Offramp, MB", "ast-grep, MB", "mcp-migrate, MB"),
]


def compare(options: Options, folder: Path) -> Costs:
    say(f"scan: {folder.name}")
    own: list[Word] = [options.offramp, "scan", folder, "--format", "json"]
    search: list[Word] = ["ast-grep", "scan", "--rule", str(options.rules), "--json", folder]
    # Taking turns gives both the same weather on a busy machine.
    pairs = [(measure(own, codes=DONE_OR_INCOMPLETE), measure(search)) for _ in range(options.runs)]
    # It takes the longest by far and no target is about it, so it runs once.
    check: list[Word] = ["mcp-migrate", "check", "--json", "--fail-on", "never", folder]
    migrate = measure(check, codes=DONE_OR_UNREAD)
    return Costs(min(it for it, _ in pairs), min(it for _, it in pairs), migrate)


def compare_all(options: Options, title: str, folders: Sequence[Path]) -> Costs | None:
    if not folders:
        return None
    each = [compare(options, folder) for folder in folders]
    together = Costs(*map(total, zip(*each, strict=True)))
    named = [*zip((it.name for it in folders), each, strict=True), (f"All {len(each)}", together)]
    table(f"Scan: {title}", ["Repository", *HEADS], [[name, *it.figures()] for name, it in named])
    return together


def run(options: Options, _scratch: Path) -> list[Target]:
    targets, peaks = [], []
    for title, folders, share in [
        ("TypeScript and Python", options.scripted, 1 / 5),
        ("compiled languages", options.compiled, 1 / 2),
    ]:
        costs = compare_all(options, title, folders)
        work = f"Scan of {title}: share of ast-grep's CPU time"
        targets.append(Target(work, "at most", share, costs.share() if costs else None))
        peaks += [costs.offramp.megabytes] if costs else []
    compare_all(options, "other repositories", options.other)
    return [*targets, Target("Scan: peak MB", "under", 500, max(peaks, default=None))]
