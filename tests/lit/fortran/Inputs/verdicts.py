"""verdicts.py SOURCE PASTED: checks the loops on stdin against the source's `!!` comments.

A comment is `VERDICT: TEXT`. The text is the directive, with its clauses in any order, or else part
of the reason. PASTED becomes the source with the directives of its outermost loops.
"""
import json
import sys
from pathlib import Path

loops = json.load(sys.stdin)
pasted, faults, shared_indent = [], [], None
for number, line in enumerate(Path(sys.argv[1]).read_text().splitlines(), 1):
    code, _, wanted = line.partition(" !! ")
    indent = len(code) - len(code.lstrip())
    if shared_indent is not None and indent <= shared_indent:
        shared_indent = None
    if wanted:
        verdict, text = wanted.split(": ", 1)
        found = next((loop for loop in loops if loop["line"] == number), {})
        directive, reason = found.get("pragma") or "", found.get("reason") or ""
        fits = (sorted(directive.split()) == sorted(text.split()) if text.startswith("!$omp")
                else text in reason and not directive)
        if found.get("verdict") != verdict or not fits:
            faults.append(f"line {number}: {found.get('verdict')}: {directive} {reason}")
        if directive and shared_indent is None:
            pasted.append(directive)
            shared_indent = indent
    pasted.append(code)
Path(sys.argv[2]).write_text("\n".join(pasted) + "\n")
sys.exit("\n".join(faults) or None)
