"""Compares each CASE in a source file with the inclusive costs of the functions on stdin."""
import json
import re
import sys
from pathlib import Path

found = {row["function"]: (round(row["inclusive_bytesRead"] / 1024),
                           round(row["inclusive_bytesWritten"] / 1024), row["inclusive_allocCount"])
         for row in json.load(sys.stdin)}
cases = re.findall(r"^CASE\((\w+), (\d+), (\d+), (\d+),", Path(sys.argv[1]).read_text(), re.M)
wrong = [f"{name}: {found.get(name)}, not {expected}" for name, *expected in cases
         if found.get(name) != tuple(map(int, expected))]
sys.exit("\n".join(wrong) or not cases)
