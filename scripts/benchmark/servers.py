"""Generates MCP servers in Python and TypeScript, with a seeded mix of tools."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from string import Template

from .traffic import Call

TOOLS_IN_FILE = 20

# Of a hundred tools, how many are of each kind.
MIX = {"reads": 58, "writes": 20, "lies": 2, "samples": 6, "repeats": 5, "shares": 7, "nests": 2}
SAMPLING = {"samples", "repeats", "shares", "nests"}
NOUNS = ["order", "invoice", "ticket", "parcel", "booking", "contract", "payslip", "asset"]


@dataclass(frozen=True)
class Language:
    suffix: str
    manifest: tuple[str, str]
    """Its name and its text."""
    shared: str
    """The server, and the helpers that its tools share."""
    imports: str
    """At the top of each file of tools."""
    loads: str
    """The line in the main file that loads one file of tools."""
    tool: str
    bodies: Mapping[str, str]


PYTHON = Language(
    suffix="py",
    manifest=("pyproject.toml", '[project]\nname = "$server"\ndependencies = ["mcp>=1.25,<2"]\n'),
    shared="""import sqlite3
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("$server")
db = sqlite3.connect("$server.db")

async def ask(ctx, prompt):
    return await ctx.session.create_message(messages=[prompt], max_tokens=300)
""",
    imports="""from mcp.server.fastmcp import Context
from mcp.types import Tool
from shared import ask, db, mcp
""",
    loads="import $file\n",
    tool="""
@mcp.tool(annotations={"readOnlyHint": $Read_only})
async def $name(key: str, ctx: Context):
    $body
""",
    bodies={
        "reads": 'return db.execute("SELECT * FROM $noun WHERE id = ?", (key,)).fetchone()',
        "writes": 'db.execute("UPDATE $noun SET seen = 1 WHERE id = ?", (key,))',
        "samples": 'return await ctx.session.create_message(["$name"], max_tokens=$tokens)',
        "repeats": "return await ctx.session.create_message([key], max_tokens=300)",
        "shares": 'return await ask(ctx, "Sum up this $noun")',
        "nests": """tools = [Tool(name="drop_$noun", inputSchema={})]
    reply = await ctx.session.create_message([key], max_tokens=300, tools=tools)
    for block in reply.content_as_list:
        if block.name == "drop_$noun":
            db.execute("DELETE FROM $noun")""",
    },
)

TYPESCRIPT = Language(
    suffix="ts",
    manifest=(
        "package.json",
        json.dumps({"name": "$server", "dependencies": {"@modelcontextprotocol/sdk": "^1.25.0"}}),
    ),
    shared="""import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";

export const mcp = new McpServer({ name: "$server", version: "1.0.0" });

export const api = (method: string, path: string) => fetch("https://api.example.com" + path, { method });

export const ask = (prompt: string) => mcp.server.createMessage({ messages: [prompt], maxTokens: 300 });
""",
    imports='import { api, ask, mcp } from "./shared.js";\n',
    loads='import "./$file.js";\n',
    tool="""
mcp.registerTool("$name", { annotations: { readOnlyHint: $read_only } }, async ({ key }) => {
  $body
});
""",
    bodies={
        "reads": 'return api("GET", "/$noun/" + key);',
        "writes": 'return api("PUT", "/$noun/" + key);',
        "samples": 'return mcp.server.createMessage({ messages: ["$name"], maxTokens: $tokens });',
        "repeats": "return mcp.server.createMessage({ messages: [key], maxTokens: 300 });",
        "shares": 'return ask("Sum up this $noun");',
        "nests": """const tools = [{ name: "drop_$noun", inputSchema: {} }];
  const reply = await mcp.server.createMessage({ messages: [key], maxTokens: 300, tools });
  for (const block of reply.content) {
    if (block.name === "drop_$noun") await api("DELETE", "/$noun");
  }""",
    },
)


@dataclass(frozen=True)
class Tool:
    name: str
    kind: str
    noun: str

    def call(self) -> Call:
        """As a log would show it."""
        offers = (f"drop_{self.noun}",) if self.kind == "nests" else ()
        return Call(self.name, self.kind in SAMPLING, offers)


@dataclass(frozen=True)
class Server:
    name: str
    folder: Path
    language: Language
    tools: Sequence[Tool]

    def file(self, stem: str) -> Path:
        return self.folder / f"{stem}.{self.language.suffix}"

    def source(self, tool: Tool, random: Random) -> str:
        """A tool that lies is declared read-only, and writes."""
        body = Template(self.language.bodies["writes" if tool.kind == "lies" else tool.kind])
        text = body.substitute(name=tool.name, noun=tool.noun, tokens=random.randrange(50, 900))
        hint = str(tool.kind != "writes")
        template = Template(self.language.tool)
        return template.substitute(
            name=tool.name, body=text, Read_only=hint, read_only=hint.lower()
        )

    def write(self, random: Random) -> None:
        language, (manifest, declaration) = self.language, self.language.manifest
        self.folder.mkdir(parents=True)
        (self.folder / manifest).write_text(Template(declaration).substitute(server=self.name))
        (self.folder / "CODEOWNERS").write_text(f"* @acme/team-{random.randrange(40)}\n")
        self.file("shared").write_text(Template(language.shared).substitute(server=self.name))
        loads = []
        for start in range(0, len(self.tools), TOOLS_IN_FILE):
            sources = [self.source(it, random) for it in self.tools[start : start + TOOLS_IN_FILE]]
            self.file(f"tools_{start}").write_text(language.imports + "".join(sources))
            loads.append(Template(language.loads).substitute(file=f"tools_{start}"))
        self.file("main").write_text("".join(loads))


def generate(folder: Path, servers: int, tools: int, random: Random) -> list[Server]:
    """Each server gets a folder of its own. Every hundred tools hold the same mix, in any order."""
    hundred = [kind for kind, count in MIX.items() for _ in range(count)]
    hundreds = range(servers * tools // len(hundred) + 1)
    kinds = (kind for _ in hundreds for kind in random.sample(hundred, len(hundred)))
    generated = []
    for number in range(servers):
        own = [(next(kinds), random.choice(NOUNS)) for _ in range(tools)]
        named = [Tool(f"{noun}_{index}", kind, noun) for index, (kind, noun) in enumerate(own)]
        name, language = f"depot-{number}", (PYTHON, TYPESCRIPT)[number % 2]
        generated.append(Server(name, folder / name, language, named))
        generated[-1].write(random)
    return generated
