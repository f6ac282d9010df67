"""Reads the sharing table as CSV, and lists the lines that change hands 10,000 times or more."""
import csv
import sys

for row in sorted(csv.DictReader(sys.stdin), key=lambda row: row["object"]):
    if int(row["transfers"]) >= 10000:
        print(row["object"], row["kind"])
