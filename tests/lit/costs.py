"""Prints the costs in a run's callgrind.out as sorted lines that FileCheck can match.

    costs.py FOLDER Dr Dw            work Dr=1024 Dw=0                self costs of each function
    costs.py FOLDER Dr --by line     sweep.c:12 Dr=1024               self costs of each line
    costs.py FOLDER Dr --by call     main -> work calls=1 Dr=1024     inclusive costs of calls
    costs.py FOLDER Dr --by total    total Dr=1024
"""
import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

NAME = re.compile(r"(fl|fi|fe|cfi|cfl|fn|cfn)=(?:\((\d+)\) ?)?(.*)")


class Record(NamedTuple):
    function: str
    file: str
    line: int
    callee: str  # empty for a self cost
    costs: dict[str, int]


def read_callgrind(path: Path) -> Iterator[Record]:
    names: dict[tuple[bool, str], str] = {}
    current: defaultdict[str, str] = defaultdict(str)
    events: list[str] = []
    line, calls = 0, 0
    for text in path.read_text(errors="backslashreplace").split("\n"):
        if text.startswith("events:"):
            events = text.split()[1:]
        elif text.startswith("calls="):
            calls = int(text.removeprefix("calls=").split()[0])
        elif match := NAME.fullmatch(text):
            key, number, name = match.groups()
            if number:
                name = names.setdefault((key.endswith("fn"), number), name)
            current["fl" if key in ("fi", "fe") else key] = name
        elif re.match(r"[-+*\d]", text):
            position, *counts = text.split()
            if position != "*":
                line = int(position) + (line if position[0] in "+-" else 0)
            costs = dict.fromkeys(events, 0) | dict(zip(events, map(int, counts)), calls=calls)
            yield Record(current["fn"], current["fl"], line, current["cfn"] if calls else "", costs)
            calls = 0


def label(record: Record, by: str) -> str:
    return {
        "function": record.function,
        "line": f"{Path(record.file).name}:{record.line}",
        "call": f"{record.function} -> {record.callee}",
        "total": "total",
    }[by]


def print_sums(records: list[Record], by: str, events: list[str]) -> None:
    if by == "call":
        events = ["calls", *events]
    sums: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for record in sorted(records, key=lambda record: (record.file, record.line)):
        if bool(record.callee) == (by == "call"):
            sums[label(record, by)].update({event: record.costs[event] for event in events})
    for name in sums if by == "line" else sorted(sums):
        print(name, *(f"{event}={sums[name][event]}" for event in events))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("events", nargs="*")
    parser.add_argument("--by", choices=["function", "line", "call", "total"], action="append")
    options = parser.parse_intermixed_args()
    records = list(read_callgrind(options.folder / "callgrind.out"))
    for by in options.by or ["function"]:
        print_sums(records, by, options.events)


if __name__ == "__main__":
    main()
