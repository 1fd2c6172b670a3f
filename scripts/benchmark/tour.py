"""One migration from the first scan to the gate, which calls every command on the way."""

import json
import time
from collections.abc import Container, Sequence
from pathlib import Path
from random import Random

from . import traffic
from .measure import NOWHERE, SETTLING_SECONDS, Cost, Word, measure
from .servers import Server

TERMS = ["--owner", "platform-team", "--remove-by", "2099-03-31", "--replacement", "host_owned"]
TICKET = ["--ticket", "https://tracker.example.com/PAY-7"]
WHY = ["--why", "Agreed in the platform review"]
GATE_FAILED = (1,)
TICKETS = ["markdown", "csv", "jira", "gitlab", "linear", "github", "json"]
PICTURES = ["mermaid", "svg", "html", "minutes", "sarif"]
DOCUMENTS = ["inventory", "review", "deprecation-plan", "gate", "guide"]


class Desk:
    """A workspace, and what each command has cost on it."""

    def __init__(self, offramp: Path, folder: Path) -> None:
        self.folder = folder
        self.costs: dict[str, Cost] = {}
        self.output = folder / "output"
        self._offramp: list[Word] = [offramp, "--db", folder / "workspace.db"]

    def time(
        self, name: str, *more: Word, given: Path = NOWHERE, codes: Container[int] = (0,)
    ) -> None:
        """The command is `name`, up to a remark in brackets."""
        command = [*self._offramp, *name.split(" (")[0].split(), *more]
        self.costs[name] = measure(command, output=self.output, given=given, codes=codes)

    def do(self, *words: Word) -> None:
        measure([*self._offramp, *words], output=self.output)

    def column(self, field: str) -> list[str]:
        """Of the array that the last command printed."""
        return [item[field] for item in json.loads(self.output.read_text())]

    def keep(self, name: str) -> Path:
        """What the last command printed, as a file."""
        return self.output.rename(self.folder / name)


def take(offramp: Path, folder: Path, servers: Sequence[Server], random: Random) -> dict[str, Cost]:
    desk = Desk(offramp, folder)
    read(desk, servers, random)
    gap, finding, server = review(desk)
    state(desk, gap, finding)
    plan(desk, gap, server)
    export(desk, server)
    follow(desk, servers, random)
    gate(desk)
    desk.time("remove", server)
    for name in ["explain", "schema", "completions bash"]:
        desk.time(name)
    return desk.costs


def read(desk: Desk, servers: Sequence[Server], random: Random) -> None:
    code, log = desk.folder / "code", desk.folder / "traffic.jsonl"
    with log.open("w") as file:
        for server in servers:
            calls = [tool.call() for tool in server.tools[::2]]
            file.write(traffic.session(server.name, calls, random))
    desk.time("record", "--output", desk.folder / "recording.jsonl", "--", "cat", given=log)
    desk.time("scan", code)
    desk.time("scan --format sarif", code)
    desk.time("scan --format json", code)
    desk.time("scan (a saved scan)", desk.keep("offramp-scan.json"))
    time.sleep(SETTLING_SECONDS)
    desk.time("add --each", code)
    desk.time("add --log", log)
    desk.time("refresh (nothing changed)")
    desk.time("link", servers[1].name, servers[0].name)
    desk.time("unlink", servers[1].name)


def review(desk: Desk) -> tuple[str, str, str]:
    """Returns a use with a gap, the gap, and their server."""
    desk.time("list findings --format json")
    finding = next(it for it in desk.column("id") if "/read-only-reaches-write/drop_" in it)
    server, origin = finding.split("/")[:2]
    gap = f"{server}/{origin}/sampling"
    for name in ["list", "list uses", "list findings", "list sources", "order"]:
        desk.time(name)
    for name in ["show", "options", "what-if"]:
        desk.time(name, gap)
    return gap, finding, server


def state(desk: Desk, gap: str, finding: str) -> None:
    desk.time("state answer", gap, "responsibility", "host", *WHY)
    desk.time("state control", gap, "review_before_send", "evidenced", *WHY)
    desk.time("state nested-tool", gap, "send_reminder", *WHY)
    desk.time("state correct", gap, "send_reminder", "--is", "read", *WHY)
    desk.time("state read-only", gap, *WHY)
    desk.time("state accept", finding, "--until", "2099-03-31", *WHY)
    desk.time("state list --format json")
    one, other, *_ = desk.column("key")
    desk.time("state confirm", one)
    desk.time("state withdraw", other)


def plan(desk: Desk, gap: str, server: str) -> None:
    desk.time("plan owners", gap)
    desk.time("plan set", gap, *TERMS)
    desk.time("plan show", gap)
    desk.time("plan clear", gap)
    desk.time("plan set (a whole server)", "--server", server, *TERMS, *TICKET)
    desk.time("changes --mark")
    desk.time("plan edit (every row)", "--only", "unowned", *TERMS, *TICKET)
    desk.time("plan edit (every plan)", "--owned-by", "platform-team", "--note", "Soon")
    desk.time("undo")
    for name in ["list (all planned)", "list plans", "history", "changes", "trend"]:
        desk.time(name)
    desk.time("backup", desk.folder / "backup.db")


def export(desk: Desk, server: str) -> None:
    for name in TICKETS + PICTURES:
        desk.time(f"export {name}")
    for name in ["github-url", "gitlab-url"]:
        desk.time(f"export {name}", "--repository", "acme/depot")
    desk.time("export plan-file", server)
    for name in DOCUMENTS:
        desk.time(f"export {name}")
    desk.time("scan (an inventory)", desk.keep("guide.yaml"))


def follow(desk: Desk, servers: Sequence[Server], random: Random) -> None:
    """Changes a server's code and its offramp.yaml behind the workspace's back."""
    server = next(it for it in servers if any(tool.kind == "repeats" for tool in it.tools))
    desk.time("file write", server.name)
    plans = server.folder / "offramp.yaml"
    plans.write_text(plans.read_text().replace("platform-team", "payments-team"))
    desk.do("plan", "edit", "--server", server.name, "--owner", "support-team")
    call = server.language.bodies["repeats"].removeprefix("return ")
    for file in server.folder.glob("tools_*"):
        file.write_text(file.read_text().replace(f"return {call}", f"{call}; {call}"))
    desk.time("refresh (one changed)")
    desk.time("file status")
    desk.time("file keep", "workspace", server.name)
    desk.do("list", "plans", "--format", "json")
    planned = json.loads(desk.output.read_text())
    unsure = [
        (it["key"], part["id"]) for it in planned for part in it["covers"] if part["candidates"]
    ]
    key, was = random.choice(unsure)
    desk.time("plan settle", key, "--gone", "--was", was)
    plans.unlink()


def gate(desk: Desk) -> None:
    code = desk.folder / "code"
    desk.time("check (nothing planned)", code, codes=GATE_FAILED)
    desk.time("init", code, *TERMS, *TICKET)
    desk.time("check", code)
    desk.time("check --format sarif", code, "--today", "2099-04-01", codes=GATE_FAILED)
