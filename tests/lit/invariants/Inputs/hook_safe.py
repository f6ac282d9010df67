"""hook_safe.py LIBRARY: follows every direct call from the hooks, and lists what is not hook-safe.

An indirect call has a DEBUG_CHECK that it goes to the section mprof_hook_safe, whose functions are
followed too. Further arguments name more functions to start from.
"""
import re
import subprocess
import sys

library, *more_roots = sys.argv[1:]
listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", library], text=True)
names, bodies, sections = {}, {}, {}
for line in listing.splitlines():
    if match := re.match(r"Disassembly of section (.+):", line):
        section = match[1]
    elif match := re.match(r"([0-9a-f]+) <(.+)>:", line):
        start = int(match[1], 16)
        names[start], bodies[start], sections[start] = match[2], [], section
    elif line.startswith(" "):
        bodies[start].append(line)


def function_at(address):
    return max(start for start in names if start <= address)


callers = {start: None for start, name in names.items()
           if name.endswith("_trampoline") or name in more_roots
           or sections[start] == "mprof_hook_safe"}
pending = list(callers)
while pending:
    start = pending.pop()
    if names[start] == "run_isolated":
        continue
    path = " <- ".join(names[each] for each in (start, callers[start]) if each)
    if sections[start].startswith(".plt"):
        print(f"calls a library: {path}")
        continue
    if any(re.search(r"%([xyz]?mm\d|st\b|k\d)", line) for line in bodies[start]):
        print(f"uses vector registers: {path}")
    for target in re.findall(r"\t(?:call|j\w+)q? +([0-9a-f]+) <", "\n".join(bodies[start])):
        callee = function_at(int(target, 16))
        if callee not in callers:
            callers[callee] = start
            pending.append(callee)
print("followed", *sorted(names[start] for start in callers))
