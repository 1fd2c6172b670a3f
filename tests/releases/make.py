#!/usr/bin/env python3
"""Makes this release's fixtures: a workspace, a saved scan and an offramp.yaml.

Usage: tests/releases/make.py PROGRAM    PROGRAM is this release's `offramp`.

Of the analyser's test cases and the captured logs, each is taken that shows a new field or kind.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
# The workspace keeps its sources' paths, so they are the same on every machine.
DESK = Path(tempfile.gettempdir()) / "offramp-release"
PROGRAM = str(Path(sys.argv[1]).resolve())
GAP = "invoices/analyze_invoice/sampling"
LINK = "https://tracker.example.com/PAY-7"
MODEL = "".join(path.read_text() for path in (ROOT / "crates/model/src").glob("*.rs"))
KINDS = {
    re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()
    for name in re.findall(r"^    ([A-Z][A-Za-z]+)[,( ]", MODEL, re.MULTILINE)
}


def run(line: str, may_fail: bool = False) -> str:
    words = shlex.split(line)
    words[0] = PROGRAM if words[0] == "offramp" else words[0]
    ran = subprocess.run(words, cwd=DESK, capture_output=True, text=True, check=False)
    if ran.returncode not in (0, 3) and not may_fail:
        sys.exit(f"{line}: {ran.stderr}")
    return ran.stdout


def write(name: str, text: str) -> None:
    (DESK / name).parent.mkdir(parents=True, exist_ok=True)
    (DESK / name).write_text(text)


def replace(name: str, old: str, new: str) -> None:
    write(name, (DESK / name).read_text().replace(old, new))


def commit_and_refresh() -> None:
    run("git -C invoices add --all")
    run("git -C invoices commit --message Change")
    run("offramp refresh")


def traits(value: object, key: str = "") -> set[tuple[str, str]]:
    """Each field that has a value, with that value where it is a kind."""
    if isinstance(value, dict):
        return {trait for name, inner in value.items() for trait in traits(inner, name)}
    if isinstance(value, list):
        return {trait for item in value for trait in traits(item, key)}
    is_kind = value in KINDS and key not in ("name", "label", "function")
    return {(key, str(value) if is_kind else "")} if value or value is False else set()


def kinds_in(schema: object) -> list[str]:
    return sorted(KINDS & set(re.findall(r'"(\w+)"', json.dumps(schema))))


def candidates() -> list[str]:
    found = []
    for path in sorted((ROOT / "crates/scan/tests/cases").glob("*.txt")):
        for number, case in enumerate(path.read_text().split("\n=== ")):
            for part in case.split("\n--- ")[1:-1]:
                name, _, text = part.partition("\n")
                write(f"{path.stem}-{number}/{name}", text + "\n")
            found.append(f"{path.stem}-{number}")
    captures = sorted((ROOT / "crates/traffic/tests/captures").iterdir())
    captures = [path for path in captures if not path.name.endswith(".expected.json")]
    return found + [Path(shutil.copy(path, DESK)).name for path in captures]


def telling(paths: list[str]) -> list[str]:
    """Few of `paths` that together show all that any of them shows."""
    scans = {path: run(f"offramp scan {path} --format json") for path in paths}
    left = {path: traits(json.loads(scan)["facts"]) for path, scan in scans.items()}
    chosen = []
    while any(left.values()):
        chosen.append(max(left, key=lambda path: len(left[path])))
        shown = left[chosen[-1]]
        left = {path: own - shown for path, own in left.items()}
    return chosen


def decide() -> None:
    """Makes a plan with every term, each kind of statement, and a history for their code."""
    why = f"--why 'Agreed in the platform review' --link {LINK}"
    for line in [
        (
            f"plan set {GAP} --owner payments-team --assignee ledger-team --remove-by 2099-03-31"
            f" --trigger 'before FastMCP 4' --ticket {LINK} --reason 'It writes' --note 請求書"
            " --open-questions 'Who pays?' --task 'Tell finance' --tick 1 --done"
        ),
        "plan edit --only unowned --server invoices --owner platform-team",
        f"state answer {GAP} responsibility host {why}",
        f"state control {GAP} review_before_send evidenced {why}",
        (
            "state accept invoices/analyze_invoice/read-only-reaches-write/archive_invoice"
            f" --until 2099-03-31 {why}"
        ),
        f"state nested-tool {GAP} send_reminder {why}",
        f"state correct {GAP} send_reminder --is read {why}",
        f"state correct {GAP} books.py:25 --is destructive {why}",
        f"state read-only invoices/get_invoice {why}",
        "link billing invoices",
        "link books invoices",
        "undo",
        "changes --mark",
        "export jira",
    ]:
        run(f"offramp {line}")
    # The history keeps each word, also where a later one replaces it.
    words = json.loads(run("offramp schema"))["definitions"]
    for control in kinds_in(words["Control"]):
        run(f"offramp state control {GAP} {control} not_applicable {why}", may_fail=True)
    for question in kinds_in(words["Question"]):
        run(f"offramp state answer {GAP} {question} no {why}", may_fail=True)
    for replacement in kinds_in(words["Plan"]["properties"]["replacement"]):
        terms = f"--replacement {replacement} --remove-by 2099-03-31"
        run(f"offramp plan set invoices/draft/sampling {terms}", may_fail=True)
    planned = (DESK / "invoices/drafts.py").read_text()
    for text in ["", planned, planned.replace("def draft(", "def outline(").split("# Later")[0]]:
        write("invoices/drafts.py", text)
        commit_and_refresh()
    run("offramp file write invoices")


def main() -> None:
    os.environ["OFFRAMP_DB"] = str(DESK / "workspace.db")
    os.environ["GIT_CONFIG_GLOBAL"] = str(DESK / "gitconfig")
    shutil.copytree(HERE / "inputs", DESK)
    try:
        shutil.copytree(ROOT / "examples/invoices", DESK / "invoices", dirs_exist_ok=True)
        write("gitconfig", "[user]\nname = platform-lead\nemail = lead@example.com\n")
        write("odd/broken.py", "import mcp\ndef (:\n")
        write("odd/deep.py", "import mcp\n" + "-" * 2000 + "1")
        write("odd/large.py", "\n" * (6 << 20))
        write("odd/node_modules/a.js", "")
        write("odd/server.rb", 'require "mcp"\ncall("sampling/createMessage")\n')
        write("odd/.mcp.json", "{")
        run("git -C invoices init --initial-branch main")
        run("git -C invoices remote add origin https://git.example/payments/invoices")
        commit_and_refresh()
        chosen = telling(candidates())
        everything = " ".join(
            ["invoices invoices/plugin odd settings.json documents.yaml mcp.log", *chosen]
        )
        write("saved.json", run(f"offramp scan {chosen[0]} --format json"))
        # Files that have only just been written get no stamp.
        time.sleep(3)
        run(f"offramp add {everything} saved.json")
        decide()
        replace("mcp.log", "2027-01-02", "2027-01-03")
        (DESK / "settings.json").rename(DESK / "moved.json")
        run("offramp refresh", may_fail=True)
        (DESK / "moved.json").rename(DESK / "settings.json")

        release = HERE / run("offramp --version").split()[-1]
        release.mkdir(exist_ok=True)
        (release / "workspace.db").unlink(missing_ok=True)
        (release / "scan.json").write_text(run(f"offramp scan {everything} --format json"))
        shutil.copy(DESK / "invoices/offramp.yaml", release)
        run(f"offramp backup {shlex.quote(str(release / 'workspace.db'))}")
    finally:
        shutil.rmtree(DESK)


main()
