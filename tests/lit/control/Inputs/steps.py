"""Checks a run's control.log against the spans that its alarms asked for.

    steps.py FOLDER SLACK SPAN...      each event comes SPAN to SPAN + SLACK after the one before
    steps.py FOLDER SLACK --period P   the Nth Start comes N * P to N * P + SLACK from the beginning

Prints the instructions between each Start and the next Stop, in all, as `total Ir=N`.
"""
import argparse
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("slack", type=int)
    parser.add_argument("spans", type=int, nargs="*")
    parser.add_argument("--period", type=int)
    options = parser.parse_args()
    lines = [line.split() for line in (options.folder / "control.log").read_text().splitlines()]
    times = [int(words[4]) for words in lines]
    starts, stops = ([int(w[4]) for w in lines if w[5] == name] for name in ("Start", "Stop"))

    if options.period:
        lateness = [start - n * options.period for n, start in enumerate(starts)]
    else:
        steps = zip([0, *times[:-1]], times, options.spans, strict=True)
        lateness = [after - before - span for before, after, span in steps]
    assert all(0 <= late <= options.slack for late in lateness), lateness
    print(f"total Ir={sum(stops) - sum(starts)}")


if __name__ == "__main__":
    main()
