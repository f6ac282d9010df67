"""expect.py SOURCE FOLDER: checks the estimates for lines that have a comment like

    // expect: D1 capacity=100 table=75 used=12.5

Each figure is a percentage of the line's misses at that level, with a cause or on an object, or of
the bytes that it fetched. An estimate may be out by 5 points. Causes must add up to the exact
misses, apart from those of frames.
"""
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

source, folder = Path(sys.argv[1]), sys.argv[2]
EVENTS = {"D1": "D1", "L2": "D2", "LL": "DL"}


def table(name):
    return json.loads(subprocess.check_output(["memprof", "report", name, folder, "-f", "json"]))


causes, lines = table("causes"), table("lines")
assert causes
for level, event in EVENTS.items():
    exact = sum(row[f"{event}mr"] + row[f"{event}mw"] for row in lines)
    exact -= sum(row[f"{event}mr"] + row[f"{event}mw"] for row in table("objects")
                 if row["name"] == "(spills and calls)")
    assert sum(row["misses"] for row in causes if row["level"] == level) == exact, level
for event in ("Dr", "Dw", "D1mr", "DLmw"):
    assert sum(row[event] for row in table("objects")) == sum(row[event] for row in lines), event

checked = 0
for number, text in enumerate(source.read_text().splitlines(), 1):
    for clause in text.partition("// expect:")[2].split(";") if "// expect:" in text else []:
        level, *figures = clause.split()
        sums = Counter()
        for row in causes:
            if (row["line"], row["level"]) == (number, level):
                sums.update({key: value for key, value in row.items() if type(value) is int})
                sums[row["object"]] += row["misses"]
        for name, value in (figure.split("=") for figure in figures):
            found = 100 * (sums["bytes_used"] / sums["bytes_fetched"] if name == "used"
                           else sums[name] / sums["misses"])
            assert abs(found - float(value)) <= 5, f"line {number}: {level} {name} is {found}"
            checked += 1
assert checked
