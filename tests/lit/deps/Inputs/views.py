"""Checks that the optimized view lists the source view's loops, and never contradicts it.

  views.py SOURCE FOLDER OPTIMIZED-FOLDER PERCENT

At least PERCENT of the loops must have the same verdict in both.
"""
import sys
from pathlib import Path

from profiles import report


def verdicts(source: str, folder: str) -> dict[int, str]:
    return {
        row["line"]: row["verdict"]
        for row in report("loops", folder)
        if Path(row["file"]).name == Path(source).name
    }


def main(source: str, folder: str, optimized_folder: str, percent: str) -> None:
    written, optimized = verdicts(source, folder), verdicts(source, optimized_folder)
    errors = [
        f"line {line} is {verdict}, but {optimized.get(line, 'not listed')} when optimized"
        for line, verdict in written.items()
        if (line not in optimized and verdict != "unknown")
        or {verdict.split("-")[0], optimized.get(line, "").split("-")[0]} == {"serial", "parallel"}
    ]
    differing = [line for line, verdict in written.items() if optimized.get(line) != verdict]
    if 100 * len(differing) > (100 - int(percent)) * len(written):
        errors.append(f"of {len(written)} loops, the verdicts differ at lines {sorted(differing)}")
    sys.exit("\n".join(errors) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
