"""Lets the host's model look into an invoice, with two tools that the host never lists."""

import json
from typing import Any

from mcp.server.fastmcp import Context
from mcp.types import (
    SamplingMessage,
    TextContent,
    Tool,
    ToolResultContent,
    ToolUseContent,
)

import books

MAX_ROUNDS = 4
BY_NUMBER = {"type": "object", "properties": {"number": {"type": "string"}}}
TOOLS = [
    Tool(
        name="vendor_history",
        description="List the other invoices from the same vendor.",
        inputSchema=BY_NUMBER,
    ),
    Tool(
        name="archive_invoice",
        description="Put a duplicate invoice away.",
        inputSchema=BY_NUMBER,
    ),
]


def run_tool(name: str, arguments: dict[str, Any]) -> str:
    if name == "vendor_history":
        return json.dumps(books.vendor_history(arguments["number"]))
    if name == "archive_invoice":
        books.archive(arguments["number"])
        return "Archived."
    return f"There is no tool {name}."


async def investigate(ctx: Context, question: str) -> str:
    opening = TextContent(type="text", text=question)
    messages = [SamplingMessage(role="user", content=opening)]
    for _ in range(MAX_ROUNDS):
        reply = await ctx.session.create_message(messages, max_tokens=400, tools=TOOLS)
        blocks = reply.content_as_list
        if reply.stopReason != "toolUse":
            return " ".join(b.text for b in blocks if isinstance(b, TextContent))
        results: list[Any] = []
        for block in blocks:
            if isinstance(block, ToolUseContent):
                output = TextContent(type="text", text=run_tool(block.name, block.input))
                results.append(
                    ToolResultContent(
                        type="tool_result", toolUseId=block.id, content=[output]
                    )
                )
        messages.append(SamplingMessage(role="assistant", content=blocks))
        messages.append(SamplingMessage(role="user", content=results))
    return "The check did not reach a conclusion."
