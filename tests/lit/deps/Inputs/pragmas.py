"""Checks that a program prints the same with the pragmas that its profile suggests.

  pragmas.py SOURCE FOLDER PROGRAM COMPILER...

A parallel loop inside another would run on one thread, so each depth is tried on its own.
"""
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from profiles import report


def main(source: str, folder: str, program: str, *compiler: str) -> None:
    lines = Path(source).read_text().splitlines()
    by_column: dict[int, dict[int, str]] = defaultdict(dict)
    for loop in report("loops", folder):
        if Path(loop["file"]).name == Path(source).name and loop["pragma"]:
            by_column[loop["column"]][loop["line"]] = loop["pragma"] + "\n"
    if not by_column:
        sys.exit("no loop has a pragma")
    expected = subprocess.check_output([program], env={**os.environ, "MEMPROF_ANALYSES": "none"})
    for column, pragmas in by_column.items():
        variant = Path(f"{program}.{column}{Path(source).suffix}")
        variant.write_text(
            "".join(f"{pragmas.get(line, '')}{text}\n" for line, text in enumerate(lines, 1))
        )
        subprocess.check_call([*compiler, "-fopenmp", variant, "-o", f"{variant}.exe"])
        output = subprocess.check_output(
            [f"{variant}.exe"], env={"OMP_NUM_THREADS": "3", "KMP_BLOCKTIME": "0"}
        )
        if output != expected:
            differing = [
                number
                for number, pair in enumerate(zip(output.splitlines(), expected.splitlines()))
                if len(set(pair)) > 1
            ]
            sys.exit(f"{variant} prints something else, in lines {differing} counting from 0")


if __name__ == "__main__":
    main(*sys.argv[1:])
