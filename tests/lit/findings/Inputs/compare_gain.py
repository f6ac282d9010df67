"""compare_gain.py MEMPROF BEFORE AFTER: is the first finding's gain within a tenth of the real?"""
import json
import subprocess
import sys
from typing import Any

memprof, before, after = sys.argv[1:]


def first_row(table: str, folder: str) -> Any:
    return json.loads(subprocess.check_output([memprof, "report", table, folder, "-f", "json"]))[0]


prediction = first_row("findings", before)["prediction"]
event = {"D1": "D1m", "L2": "D2m", "LL": "DLm"}[prediction["level"]]
misses = [row[event + "r"] + row[event + "w"]
          for row in (first_row("summary", before), first_row("summary", after))]
promised, gained = prediction["before"] - prediction["after"], misses[0] - misses[1]
assert abs(promised - gained) <= gained / 10, (promised, gained)
