"""Generates what a host and a server say to each other."""

import json
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

REVISION = "2025-11-25"

Message = dict[str, object]


class Call(NamedTuple):
    tool: str
    samples: bool = False
    offers: tuple[str, ...] = ()


def text(words: str) -> Message:
    return {"type": "text", "text": words}


def messages(server: str, calls: Iterable[Call], random: Random) -> Iterator[Message]:
    hello = {"protocolVersion": REVISION, "capabilities": {"sampling": {"tools": {}}}}
    host = {"name": "desk", "version": "1.0.0"}
    yield {"id": 0, "method": "initialize", "params": hello | {"clientInfo": host}}
    about = {"name": server, "version": "1.0.0"}
    yield {"id": 0, "result": hello | {"capabilities": {"tools": {}}, "serverInfo": about}}
    for number, (tool, samples, offers) in enumerate(calls, 1):
        arguments = {"key": f"INV-{random.randrange(10**6)}"}
        yield {
            "id": number,
            "method": "tools/call",
            "params": {"name": tool, "arguments": arguments},
        }
        if samples:
            request = {"messages": [{"role": "user", "content": text("Sum up")}], "maxTokens": 300}
            if offers:
                request["tools"] = [{"name": name, "inputSchema": {}} for name in offers]
            yield {"id": f"s{number}", "method": "sampling/createMessage", "params": request}
            answer = {"role": "assistant", "content": text("Done"), "model": "small"}
            yield {"id": f"s{number}", "result": answer}
        rows = [
            {"line": it, "total": random.randrange(10**4)} for it in range(random.randrange(40))
        ]
        yield {"id": number, "result": {"content": [text(json.dumps(rows))], "isError": False}}


def session(server: str, calls: Iterable[Call], random: Random) -> str:
    """As JSON lines."""
    lines = ({"jsonrpc": "2.0"} | it for it in messages(server, calls, random))
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
