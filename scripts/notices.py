"""Prints the licences of the crates and npm packages that are built into the programs."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|notice", re.IGNORECASE)

# Its name with its version, the licence that it declares, and its folder.
Package = tuple[str, str, Path]


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def crates() -> Iterator[Package]:
    tree = cargo("tree", "--workspace", "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    metadata = cargo("metadata", "--format-version=1", "--filter-platform=host-tuple")
    for crate in json.loads(metadata)["packages"]:
        name = f"{crate['name']} v{crate['version']}"
        if crate["source"] and name in linked:
            yield name, crate["license"], Path(crate["manifest_path"]).parent


def npm_packages() -> Iterator[Package]:
    for folder, package in json.loads((ROOT / "package-lock.json").read_bytes())[
        "packages"
    ].items():
        if folder and not package.get("dev") and (ROOT / folder).exists():
            name = folder.rpartition("node_modules/")[2]
            yield f"{name} v{package['version']}", package.get("license", ""), ROOT / folder


def main() -> None:
    users: defaultdict[str, list[str]] = defaultdict(list)
    for name, licence, folder in [*crates(), *npm_packages()]:
        files = [it for it in folder.iterdir() if it.is_file() and LICENCE_FILE.match(it.name)]
        texts = [file.read_text("utf-8", "replace").strip() for file in sorted(files)]
        for text in texts or ["These come with no licence file."]:
            users[text].append(f"{name} ({licence})")
    sections = ("\n".join([*names, "", text]) for text, names in users.items())
    sys.stdout.buffer.write((f"\n\n{'=' * 80}\n\n".join(sections) + "\n").encode())


main()
