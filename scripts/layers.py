#!/usr/bin/env python3
"""Checks the layers that docs/architecture.md describes. Takes a folder in which all is built."""
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent

# Lowest first. A folder may use those in earlier layers, but none in its own. `*` is any subfolder.
SHARED = ["include/memprof arch/x86_64", "support", "settings profile/tables", "profile simulator",
          "report", "report/nests", "report/findings"]
STACKS = [
    SHARED + ["runtime/model", "runtime/events runtime/output", "runtime/collect",
              "runtime/data runtime/listing runtime/nests runtime/tally",
              "runtime/misses runtime/reuse runtime/sharing", "runtime/analyses/*",
              "runtime/dispatch", "runtime/libc runtime/threads", "runtime/hooks",
              "runtime/process", "runtime/control", "runtime/startup"],
    SHARED + ["cli", "cli/views", "cli/html", "cli/commands wrappers"],
    SHARED[:2] + ["pass/support", "pass/flang pass/plan", "pass/x86", "pass/prepare", "pass/survey",
                  "pass/describe", "pass/loops", "pass/copies", "pass/rewrite", "pass"],
]
MACHINE_FOLDERS = {"arch/x86_64", "pass/x86"}
MACHINE_CODE = re.compile(r"\b__asm__ *(volatile\b|\(\")|__builtin_(ia32|cpu)_|intrin\.h|<cpuid\.h>"
                          r"|\btarget\(\"|\bREG_[A-Z]|%[re](ax|sp|di)\b|Intrinsic::x86|\bX86")
INCLUDE = re.compile(r'^\s*#\s*include "(.+)"', re.M)
PROTOTYPE = re.compile(r"^(?!static|typedef|using)\w[^;{}=#(]*?\b(\w+)\([^;{}]*\);", re.M)


def rank(stack: list[str], folder: str) -> int | None:
    names = {folder, f"{Path(folder).parent}/*"}
    return next((index for index, layer in enumerate(stack) if names & set(layer.split())), None)


def may_use(user: str, used: str) -> bool:
    ranks = ((rank(stack, user), rank(stack, used)) for stack in STACKS)
    return user == used or any(high is not None and low is not None and low < high
                               for high, low in ranks)


def folder_of(path: str) -> str:
    return str(Path(path).parent)


def output_of(*command: str) -> list[str]:
    return subprocess.run(command, cwd=ROOT, check=True, text=True,
                          stdout=subprocess.PIPE).stdout.splitlines()


def objects_of(build: Path, sources: list[str]) -> Iterator[tuple[str, str]]:
    for unit in json.loads((build / "compile_commands.json").read_text()):
        source = unit["file"].removeprefix(f"{ROOT}/")
        output = re.search(r" -o (\S+)", unit["command"])
        if output and source in sources and "tests/" not in f"{unit['directory']}/{output[1]}":
            yield source, f"{unit['directory']}/{output[1]}"


def symbol_faults(build: Path, sources: list[str]) -> Iterator[str]:
    """Finds what includes cannot show: a name that is used or declared below its definition."""
    homes: dict[str, str] = {}
    users: list[tuple[str, str]] = []
    for source, path in objects_of(build, sources):
        for line in output_of("readelf", "--syms", "--wide", path):
            *_, binding, visibility, section, name = [""] * 4 + line.split()
            if section == "UND":
                users.append((source, name))
            # What is exported stands in for the C library, and is no name of ours.
            elif (binding, visibility) == ("GLOBAL", "HIDDEN"):
                homes[f"{program_of(source)} {name}"] = source
    for source in sources:
        if source.endswith(".h"):
            users += [(source, name) for name in PROTOTYPE.findall((ROOT / source).read_text())]
    for source, name in users:
        for program in (program_of(source), "shared"):
            home = homes.get(f"{program} {name}")
            if home and not may_use(folder_of(source), folder_of(home)):
                yield f"{source}: names {name}, which {home} defines in a layer that is not lower"


def program_of(source: str) -> str:
    top = Path(source).parts[0]
    return top if top in ("runtime", "cli", "wrappers", "pass") else "shared"


def text_faults(source: str) -> Iterator[str]:
    folder, text = folder_of(source), (ROOT / source).read_text()
    if all(rank(stack, folder) is None for stack in STACKS):
        yield f"{source}: its folder is in no layer of {Path(__file__).name}"
    for included in INCLUDE.findall(text):
        path = included if (ROOT / included).exists() else f"include/{included}"
        if (ROOT / path).exists() and not may_use(folder, folder_of(path)):
            yield f"{source}: includes {included}, which is not in a lower layer"
    machine_code = MACHINE_CODE.search(text)
    if machine_code and folder not in MACHINE_FOLDERS:
        yield f"{source}: `{machine_code[0]}` belongs in {' or '.join(sorted(MACHINE_FOLDERS))}"


def main() -> None:
    sources = [path for path in output_of("git", "ls-files", "--cached", "--others",
                                          "--exclude-standard")
               if re.search(r"\.(c|cpp|h|def|S|inc)$", path) and (ROOT / path).exists()
               and not re.match("(tests|bench|examples)/", path)]
    faults = [fault for source in sources for fault in text_faults(source)]
    faults += symbol_faults(Path(sys.argv[1]), sources)
    sys.exit("\n".join(sorted(set(faults))) or None)


if __name__ == "__main__":
    main()
