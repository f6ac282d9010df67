"""Compares the bytes that each CASE in a source file expects with the table of functions."""
import json
import re
import sys
from pathlib import Path

SINK_BYTES = 8

source, table = map(Path, sys.argv[1:])
found = {row["function"]: (row["bytesRead"], row["bytesWritten"] - SINK_BYTES)
         for row in json.loads(table.read_text())}
cases = re.findall(r"^CASE\((\w+), (\d+), (\d+),", source.read_text(), re.M)
wrong = [f"{name}: {found.get(name)}, not ({read}, {written})" for name, read, written in cases
         if found.get(name) != (int(read), int(written))]
sys.exit("\n".join(wrong) or not cases)
