"""Prints figures as Markdown, ready for docs/speed.md, and judges the targets."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

COMPARISONS = {"at most": operator.le, "at least": operator.ge, "under": operator.lt}
FAILED, INCOMPLETE = 1, 3


@dataclass(frozen=True)
class Target:
    work: str
    comparison: Literal["at most", "at least", "under"]
    bound: float
    measured: float | None
    """None where the input was not given."""

    def result(self) -> str:
        if self.measured is None:
            return "not measured"
        return "holds" if COMPARISONS[self.comparison](self.measured, self.bound) else "**missed**"


def growth(work: str, factors: dict[str, float]) -> Target:
    """The target for ten times the input, judged by the worst of `factors`."""
    worst = max(factors, key=factors.__getitem__)
    which = f" (worst: {worst})" if len(factors) > 1 else ""
    return Target(f"Ten times {work}{which}: times as long", "at most", 12, factors[worst])


def cell(value: str | float | None) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}" if value >= 1 else f"{value:.2g}"


def table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> None:
    print(f"### {title}\n\n| {' | '.join(heads)} |\n|---{'|--:' * (len(heads) - 1)}|")
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |")
    print(flush=True)


def judge(targets: Sequence[Target]) -> int:
    """Prints how each target stands, and returns the exit code."""
    rows = [(it.work, f"{it.comparison} {it.bound:,g}", it.measured, it.result()) for it in targets]
    table("Targets", ["Work", "Target", "Measured", "Result"], rows)
    results = {target.result() for target in targets}
    return FAILED if "**missed**" in results else INCOMPLETE if "not measured" in results else 0
