#!/usr/bin/env python3
"""Sets the estimates of `explain` beside the exact analyses, for pairs of profiles of one program.

Judges each source line that has 5% of a level's misses, and prints a Markdown table.
"""
import argparse
import json
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

HOT_SHARE = 0.05
TOLERANCE = 5  # in percentage points
CAUSES = ("cold", "capacity", "conflict")
Key = tuple[str, str, int]  # level, file, line


@dataclass
class Line:
    objects: Counter[str] = field(default_factory=Counter)
    causes: Counter[str] = field(default_factory=Counter)
    fetched: int = 0
    used: int = 0


def read_lines(memprof: Path, folder: str) -> dict[Key, Line]:
    lines: dict[Key, Line] = defaultdict(Line)
    command = [str(memprof), "report", "causes", folder, "--format", "json"]
    for row in json.loads(subprocess.check_output(command)):
        line = lines[row["level"], row["file"], row["line"]]
        line.objects[row["object"]] += row["misses"]
        line.causes.update({cause: row[cause] for cause in CAUSES})
        line.fetched += row["bytes_fetched"]
        line.used += row["bytes_used"]
    return lines


def hot_keys(lines: dict[Key, Line]) -> list[Key]:
    totals: Counter[str] = Counter()
    for key, line in lines.items():
        totals[key[0]] += line.causes.total()
    return [key for key, line in lines.items() if line.causes.total() >= HOT_SHARE * totals[key[0]]]


def agree(exact: Counter[str], estimate: Counter[str]) -> bool:
    """Whether the estimate's leader leads in truth, or is tied for the lead to a point."""
    leader = max(estimate, key=estimate.__getitem__, default="")
    return max(exact.values()) - exact[leader] <= exact.total() / 100


def error(exact: Counter[str], estimate: Counter[str]) -> float:
    """The most that any share differs by, in points."""
    return 100 * max(abs(exact[name] / exact.total() - estimate[name] / max(estimate.total(), 1))
                     for name in exact | estimate)


def used_error(exact: Line, estimate: Line) -> float:
    return 100 * abs(exact.used / max(exact.fetched, 1) - estimate.used / max(estimate.fetched, 1))


def print_row(name: str, exact: dict[Key, Line], sampled: dict[Key, Line], verbose: bool) -> None:
    pairs = {key: (exact[key], sampled[key]) for key in hot_keys(exact)}
    errors = {key: (error(a.objects, b.objects), error(a.causes, b.causes), used_error(a, b))
              for key, (a, b) in pairs.items()}
    cells = [name, len(pairs),
             sum(agree(a.objects, b.objects) for a, b in pairs.values()),
             sum(agree(a.causes, b.causes) for a, b in pairs.values()),
             sum(max(each[:2]) <= TOLERANCE for each in errors.values()),
             *(f"{max(column):.1f}" for column in zip(*errors.values()))]
    print("|", " | ".join(map(str, cells)), "|")
    for key, (a, b) in pairs.items():
        if verbose and max(errors[key]) > TOLERANCE:
            print(f"  {key}\n    exact    {a}\n    estimate {b}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", metavar="EXACT SAMPLED")
    parser.add_argument("--memprof", type=Path, default=Path("build/bin/memprof"))
    parser.add_argument("--verbose", action="store_true", help="show the lines that are off")
    options = parser.parse_args()
    if len(options.folders) % 2:
        parser.error("the folders must come in pairs")
    print("| Program | Hot lines | Same object | Same cause | Shares within 5 points "
          "| Worst object | Worst cause | Worst bytes used |\n|---|" + "--:|" * 7)
    for exact, sampled in zip(options.folders[::2], options.folders[1::2]):
        print_row(Path(sampled).stem, read_lines(options.memprof, exact),
                  read_lines(options.memprof, sampled), options.verbose)


if __name__ == "__main__":
    main()
