"""Compares `memprof report heap`, on standard input, with the output of DHAT that is named."""
import json
import re
import sys

KEYS = {"blocks": "tbk", "allocated": "tb", "at_peak": "gb", "at_end": "eb",
        "blocks_at_end": "ebk", "read": "rb", "written": "wb"}


def untouched(counts: list[int]) -> int:
    """A negative number says how often the next one is repeated."""
    return sum(max(1, -before) for before, count in zip([0] + counts, counts) if count == 0)


ours = {row["line"]: row for row in json.load(sys.stdin)}
with open(sys.argv[1]) as file:
    dhat = json.load(file)
assert len(dhat["pps"]) == len(ours) == 3, dhat["pps"]
for point in dhat["pps"]:
    position = re.search(r":(\d+)\)", dhat["ftbl"][point["fs"][1]])
    assert position, point
    site = ours[int(position[1])]
    for key, theirs in KEYS.items():
        assert site[key] == point[theirs], (key, site, point)
    # Some releases of DHAT note a site's maximum only at the peaks of the whole heap.
    assert site["peak"] >= point["mb"], (site, point)
    if site["object"] == "record":
        assert site["never_used"] == untouched(point["acc"]), (site, point)
