"""Prints a line for each finding in the JSON on stdin, or "none".

    loop-order:31 grid reorder-loops order=30,29 split_first=False legal=yes D1 | swap the loops ...
"""
import json
import sys

findings = json.load(sys.stdin)
for finding in findings:
    fix = dict(finding["fix"])
    words = [f"{finding['kind']}:{finding['line']}", finding["objects"][0], fix.pop("action")]
    for key, value in fix.items():
        words.append(f"{key}={','.join(map(str, value)) if isinstance(value, list) else value}")
    words.append(finding["prediction"]["level"] if finding["prediction"] else "unpredicted")
    print(*words, "|", finding["evidence"], "|", finding["advice"], "|", finding["gain"])
if not findings:
    print("none")
